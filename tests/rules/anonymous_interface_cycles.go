// An interface without a name cannot refer to itself.
package p

type Named interface{ M() Named }
type T interface{ M() interface{ T } } // ERROR InvalidTypeCycle "anonymous interface refers to itself (see https://go.dev/issue/56103)"
