import GeoQuery

// Values in PostgreSQL's input syntax.

extension Double {
  /// The shortest digits, or all of them where they could equal a 64-bit integer's.
  var inputText: String {
    guard isFinite else { return isNaN ? "NaN" : self < 0 ? "-Infinity" : "Infinity" }
    return abs(self) >= 0x1p53 ? Int64(exactly: self).map(String.init) ?? description : description
  }
}

extension [String] {
  var inputText: String {
    "{" + map { "\"" + $0.escaping("\"\\", with: "\\") + "\"" }.joined(separator: ",") + "}"
  }
}

extension [PlanarPoint] {
  var wellKnownText: String { "(" + map { "\($0.x) \($0.y)" }.joined(separator: ",") + ")" }
}

extension String {
  func escaping(_ specials: String, with mark: Unicode.Scalar) -> String {
    String(
      UnicodeScalarView(unicodeScalars.flatMap { specials.unicodeScalars.contains($0) ? [mark, $0] : [$0] }))
  }

  /// As a string of JSON and of jsonpath.
  var jsonText: String { Value.string(self).json }

  /// The order of jsonb's keys.
  func precedesInJSONB(_ other: String) -> Bool {
    utf8.count != other.utf8.count
      ? utf8.count < other.utf8.count : utf8.lexicographicallyPrecedes(other.utf8)
  }
}

extension Value {
  /// The keys by which Extended JSON writes the values that JSON lacks.
  static let wrapperKeys = [
    "$date", "$oid", "$numberDouble", "$binary", "$regularExpression", "$timestamp", "$minKey", "$maxKey",
  ]

  /// An instant of the years 1 to 9999, in ISO 8601.
  static func timestampText(_ milliseconds: Int64) -> String? {
    guard (-62_135_596_800_000..<253_402_300_800_000).contains(milliseconds) else { return nil }
    // Extended JSON has this form only from 1970 on, and the calendar repeats every 400 years.
    let cycles = milliseconds < 0 ? 5 : 0
    let json = Value.date(milliseconds: milliseconds + Int64(cycles) * 146_097 * 86_400_000).json
    let text = json.drop { !$0.isNumber }.prefix { $0 != "\"" }
    return String(String((Int(text.prefix(4)) ?? 0) - 400 * cycles + 10_000).dropFirst()) + text.dropFirst(4)
  }

  /// The value as jsonb holds it: JSON, with Extended JSON's wrappers for all but finite numbers.
  ///
  /// - Throws: `unsupported` for what it cannot hold.
  package var jsonbText: String {
    get throws(QueryError) {
      switch self {
      case .int64(let number): return String(number)
      case .double(let number) where number.isFinite: return number.inputText
      case .decimal: throw .notInPostgres("a decimal", hint: "write it as a double or an integer")
      case .string(let text) where text.utf8.contains(0): throw .notInPostgres("text with a NUL")
      case .array(let items):
        return "[" + (try items.map { item throws(QueryError) in try item.jsonbText }).joined(separator: ",")
          + "]"
      case .document(let object):
        var (fields, seen) = ([String](), Set<[UInt8]>())
        for (key, value) in object {
          guard seen.insert(Array(key.utf8)).inserted, !Self.wrapperKeys.contains(key) else {
            throw .notInPostgres("an object with the key \(key.jsonText), twice or as Extended JSON has it")
          }
          fields.append(try Value.string(key).jsonbText + ":" + value.jsonbText)
        }
        return "{" + fields.joined(separator: ",") + "}"
      default: return json
      }
    }
  }
}

extension QueryError {
  static func notInPostgres(_ construct: String, hint: String? = nil) -> QueryError {
    QueryError(.unsupported, "PostgreSQL has no exact equal of \(construct)", hint: hint)
  }
}
