#if canImport(Darwin)
  import Foundation

  /// A pattern run by `NSRegularExpression`, where PCRE2 is absent. Matching is safe from many threads at once.
  final class FallbackPattern: @unchecked Sendable {
    /// ICU reports progress about once in 10,000 steps, and PCRE2 gives up after 10,000,000.
    private static var progressLimit: Int { 1000 }

    private let expression: NSRegularExpression

    init(_ pattern: TextPattern) throws(QueryError) {
      let rewritten = try FallbackTranslator.icuPattern(for: pattern.source, options: pattern.options)
      guard let expression = try? NSRegularExpression(pattern: rewritten) else {
        throw QueryError(
          .unsupported, "the pattern \(pattern.source.quoted) needs PCRE2, and this platform has none")
      }
      self.expression = expression
    }

    /// Fails with `limit` if the match runs away.
    func matches(_ subject: Bytes) throws(QueryError) -> Bool {
      let text = subject.string
      var (isFound, hasGivenUp) = (false, false)
      var reportsLeft = Self.progressLimit + subject.count
      expression.enumerateMatches(
        in: text, options: [.reportProgress, .reportCompletion], range: NSRange(0..<text.utf16.count)
      ) { match, flags, stop in
        reportsLeft -= 1
        isFound = isFound || match != nil
        hasGivenUp = hasGivenUp || reportsLeft < 0 || flags.contains(.internalError)
        if isFound || hasGivenUp { stop.pointee = true }
      }
      guard hasGivenUp, !isFound else { return isFound }
      throw QueryError(.limit, "a pattern ran too long", hint: "avoid nested repeats such as (a+)+")
    }
  }
#endif
