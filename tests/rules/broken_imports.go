// An import path leads to a package.
package p

import _ "no/such/package" // ERROR BrokenImport "package no/such/package is not in std"
