/// What can be wrong with JSON text, and how each is reported to the user.
enum JSONProblem {
  case value, key, colon, objectSeparator, arraySeparator, trailingText
  case openString, controlCharacter, escape, surrogate, encoding
  case number, hugeNumber, nonFinite
  case wrapper(ExtendedJSON.Wrapper)
  case tooDeep

  func error(at offset: Int, isAtEnd: Bool) -> QueryError {
    var error = self.error
    if isAtEnd { error.message = "the JSON ends early: \(error.message)" }
    error.span = offset..<offset + 1
    return error
  }

  private var error: QueryError {
    func syntax(_ message: String, _ hint: String? = nil) -> QueryError {
      QueryError(.syntax, message, hint: hint)
    }
    return switch self {
    case .value:
      syntax("expected a JSON value", "write a number, a \"string\", true, false, null, […] or {…}")
    case .key: syntax("expected a key in double quotes", "write \"key\": value, with no comma after the last")
    case .colon: syntax("expected ':' after the key")
    case .objectSeparator: syntax("expected ',' or '}'")
    case .arraySeparator: syntax("expected ',' or ']'")
    case .trailingText: syntax("unexpected text after the JSON value")
    case .openString: syntax("a string is not closed", "end it with \"")
    case .controlCharacter:
      syntax("a string holds a raw control character", "close the string, or write \\n or \\t")
    case .escape: syntax("a string holds an unknown escape", "write \\\\ for a backslash")
    case .surrogate: syntax("a string holds half of a surrogate pair")
    case .encoding: syntax("a string is not valid UTF-8", "save the text as UTF-8")
    case .number: syntax("malformed number", "JSON allows no leading zero, and needs digits around a point")
    case .hugeNumber: syntax("the number is too large for a double")
    case .nonFinite: syntax("JSON has no NaN or Infinity", "write {\"$numberDouble\": \"NaN\"}, or null")
    case .wrapper(let wrapper): wrapper.error
    case .tooDeep: Limits.tooDeep("the JSON")
    }
  }
}
