// A package needs a name.
package _ // ERROR BlankPkgName "invalid package name _"
