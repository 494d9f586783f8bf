#if canImport(Darwin)
  import Foundation

  /// A pattern run by `NSRegularExpression`, where PCRE2 is absent. Matching is safe from many threads at once.
  final class FallbackPattern: @unchecked Sendable {
    /// ICU reports progress about once in 10,000 steps, and PCRE2 gives up after 10,000,000.
    private static var progressLimit: Int { 1000 }

    private let expression: NSRegularExpression
    private let budget: Budget?

    init(_ pattern: TextPattern, budget: Budget?) throws(QueryError) {
      let rewritten =
        "(?:\(try PatternElement.list(pattern.source, options: pattern.options).map(\.icuText).joined()))"
      guard let expression = try? NSRegularExpression(pattern: rewritten) else {
        throw QueryError(
          .unsupported, "the pattern \(pattern.source.quoted) needs PCRE2, and this platform has none")
      }
      (self.expression, self.budget) = (expression, budget)
    }

    /// Fails with `limit` if the match takes too many steps, or the budget is spent.
    func matches(_ subject: Bytes) throws(QueryError) -> Bool {
      let text = subject.string
      var (isFound, hasGivenUp) = (false, false)
      var reportsLeft = Self.progressLimit + subject.count
      expression.enumerateMatches(
        in: text, options: [.reportProgress, .reportCompletion], range: NSRange(0..<text.utf16.count)
      ) { [budget] match, flags, stop in
        reportsLeft -= 1
        isFound = isFound || match != nil
        hasGivenUp =
          hasGivenUp || reportsLeft < 0 || flags.contains(.internalError) || budget?.isSpent == true
        if isFound || hasGivenUp { stop.pointee = true }
      }
      guard hasGivenUp, !isFound else { return isFound }
      try budget?.check()
      throw QueryError(.limit, "a pattern ran too long", hint: "avoid nested repeats such as (a+)+")
    }
  }
#endif
