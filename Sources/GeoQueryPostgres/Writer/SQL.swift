/// A piece of a statement. No string can be interpolated into one, but as a value or as a quoted name.
struct SQL: ExpressibleByStringInterpolation, Equatable {
  private(set) var parts: [PostgresStatement.Part] = []

  init(stringLiteral text: StaticString) { parts = [.sql(text.description)] }
  init(stringInterpolation: StringInterpolation) { parts = stringInterpolation.parts }

  struct StringInterpolation: StringInterpolationProtocol {
    fileprivate var parts: [PostgresStatement.Part] = []

    init(literalCapacity: Int, interpolationCount: Int) {}

    mutating func appendLiteral(_ text: StaticString) { parts.append(.sql(text.description)) }
    mutating func appendInterpolation(_ sql: SQL) { parts += sql.parts }
    mutating func appendInterpolation(_ number: Int) { parts.append(.sql(String(number))) }

    mutating func appendInterpolation(name: String) {
      parts.append(.sql("\"" + name.escaping("\"", with: "\"") + "\""))
    }

    /// `text` is in the input syntax of `type`.
    mutating func appendInterpolation(_ text: String, as type: SQL) {
      parts.append(.value(text, type: type.text))
    }
    mutating func appendInterpolation(_ number: Double) {
      appendInterpolation(number.inputText, as: "float8")
    }

    mutating func appendInterpolation(_ items: [String], asArrayOf type: SQL) {
      appendInterpolation(items.inputText, as: "\(type)[]")
    }
  }

  /// Of a piece that has no values.
  var text: String { parts.map { if case .sql(let text) = $0 { text } else { "" } }.joined() }

  static func joining(_ pieces: [SQL], with separator: SQL = ", ") -> SQL {
    var joined: SQL = ""
    joined.parts = Array(pieces.map(\.parts).joined(separator: separator.parts))
    return joined
  }

  // A condition that is NULL does not hold. None has a looser operator than AND outside parentheses.

  static func all(_ conditions: [SQL]) -> SQL {
    let open = conditions.filter { $0 != "TRUE" }
    return open.contains("FALSE") ? "FALSE" : open.isEmpty ? "TRUE" : joining(open, with: " AND ")
  }

  static func any(_ conditions: [SQL]) -> SQL {
    let open = conditions.filter { $0 != "FALSE" }
    return open.contains("TRUE")
      ? "TRUE" : open.count > 1 ? "(\(joining(open, with: " OR ")))" : open.first ?? "FALSE"
  }

  static func not(_ condition: SQL) -> SQL {
    condition == "TRUE" ? "FALSE" : condition == "FALSE" ? "TRUE" : "(\(condition)) IS NOT TRUE"
  }

  /// Whether a row of `sources` meets the condition. With no sources, that is the condition itself.
  static func exists(in sources: [SQL], where condition: SQL) -> SQL {
    sources.isEmpty || condition == "FALSE"
      ? condition : "EXISTS (SELECT FROM \(joining(sources)) WHERE \(condition))"
  }
}
