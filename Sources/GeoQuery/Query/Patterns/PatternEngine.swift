/// The quickest exact way to run a pattern on this machine.
enum PatternEngine: Sendable {
  case literal(LiteralText)
  case pcre2(PCRE2Pattern)
  #if canImport(Darwin)
    case fallback(FallbackPattern)
  #endif

  /// The JIT compiler makes a pattern slower to prepare, and quicker to run.
  ///
  /// A match ends with `limit` once `budget` is spent.
  init(_ pattern: TextPattern, usesJIT: Bool, budget: Budget?) throws(QueryError) {
    try pattern.requireTimeToCompile(within: budget)
    if let literal = pattern.literal, !literal.ignoresCase {
      self = .literal(literal)
    } else {
      try self.init(compiling: pattern, usesJIT: usesJIT, budget: budget)
    }
  }

  /// Compiles even literal text, and so fails wherever MongoDB would.
  init(compiling pattern: TextPattern, usesJIT: Bool, budget: Budget?) throws(QueryError) {
    if let compiled = try PCRE2Pattern(pattern, usesJIT: usesJIT, budget: budget) {
      self = .pcre2(compiled)
    } else {
      #if canImport(Darwin)
        self = .fallback(try FallbackPattern(pattern, budget: budget))
      #else
        throw QueryError(.unsupported, "regular expressions need PCRE2", hint: "install libpcre2-8")
      #endif
    }
  }

  /// Whether the pattern is found anywhere in `subject`, which must be valid UTF-8.
  func matches(_ subject: Bytes) throws(QueryError) -> Bool {
    switch self {
    case .literal(let literal): literal.matches(subject)
    case .pcre2(let compiled): try compiled.matches(subject)
    #if canImport(Darwin)
      case .fallback(let compiled): try compiled.matches(subject)
    #endif
    }
  }
}
