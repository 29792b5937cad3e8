export type Language = 'lir' | 'java' | 'dart' | 'other'

/** A method's name, reduced from its producer's spelling to one that all producers share. */
export interface Method {
  /**
   * What reports print: `demo.Workload.sum(double[], double)`, `Rect.area`, `package:demo/app.dart_::_gcd`.
   * A Java name has no parentheses where the dump does not give the parameters.
   */
  name: string
  language: Language
  /** Java package or Dart library; empty if there is none. */
  package: string
  /** The class without its package; empty for a free function. */
  holder: string
  member: string
  /** Parameter types without their packages, as Graal prints them; null where the dump does not say. */
  parameters: readonly string[] | null
  /** Tells overloads apart where the parameters are missing. */
  bytecodeBytes: number | null
  /** A Java return type without its package, where the dump says. Only this tells a method from its bridges. */
  result?: string
  /** The parameters' packages, between commas, where the dump names any. Only this tells `f(a.T)` from `f(b.T)`. */
  parameterPackages?: string
}
