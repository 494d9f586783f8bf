/// How the cases of a run went for a ``SpecSubject``.
public struct SpecSummary: Hashable, Sendable, CustomStringConvertible {
  /// How many met every expectation.
  public let passed: Int
  /// How many were unsupported, showed nothing of the subject, or failed as expected.
  public let skipped: Int
  /// How many have no single right answer.
  public let undecided: Int
  /// A report for each that failed.
  public let failures: [String]

  /// Whether something passed, and nothing failed.
  public var isSuccess: Bool { passed > 0 && failures.isEmpty }

  /// The reports, and then the four counts.
  public var description: String {
    let counts = "\(passed) passed, \(failures.count) failed, \(skipped) skipped, \(undecided) undecided"
    return (failures + [counts]).joined(separator: "\n")
  }
}
