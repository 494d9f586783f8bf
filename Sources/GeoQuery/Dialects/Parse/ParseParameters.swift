/// The parameters of a Parse find, in any of the forms that the SDKs send them.
package struct ParseParameters: Sendable {
  package var `where` = Document()
  package var order: [String] = []
  package var skip = 0
  package var limit: Int?
  package var count = false
  package var keys: [String]?
  package var excludeKeys: [String] = []
  package var include: [String] = []
  package var includeAll = false
  package var redirectClassNameForKey: String?

  /// The parameters that choose a replica. A get by id takes them too.
  package static let readPreferenceNames = [
    "readPreference", "includeReadPreference", "subqueryReadPreference",
  ]
  /// The parameters that select or shape the results.
  static let names = ["where", "order", "skip", "limit", "keys", "excludeKeys", "count"]

  /// The limit that stands for none, in a request to a server that has a default one.
  static var noLimit: Int { Int(Int32.max) }

  package init() {}

  /// A value in a URL: JSON if it is JSON, and otherwise text.
  package static func value(inAddress text: String) -> Value {
    let mayBeJSON = text.utf8.first.map { $0.isDigit || #"{["-"#.utf8.contains($0) } == true
    guard mayBeJSON || text == "true" || text == "false" || text == "null" else { return .string(text) }
    return (try? Value(json: text)) ?? .string(text)
  }

  /// Takes one parameter, in place of any earlier one of that name.
  ///
  /// - Throws: `syntax` for a `where` that is no JSON object; `invalid-query` for any other bad value or name.
  package mutating func set(_ name: String, to value: Value) throws(QueryError) {
    switch name {
    case "where": self.where = try Self.constraints(value)
    case "limit": limit = try Self.wholeNumber(value, name)
    case "skip": skip = try Self.wholeNumber(value, name) ?? 0
    case "order": order = try Self.text(value, name)?.commaSeparatedItems ?? []
    case "keys": keys = try Self.list(value, name)
    case "excludeKeys": excludeKeys = try Self.list(value, name) ?? []
    case "include": include = try Self.list(value, name) ?? []
    case "count": count = Self.isOn(value)
    case "includeAll": includeAll = Self.isOn(value)
    case "redirectClassNameForKey": redirectClassNameForKey = try Self.list(value, name)?.first
    case "hint": try value.requireHintWithoutEffect()
    case "comment": break
    case _ where Self.readPreferenceNames.contains(name): try Self.checkReadPreference(value)
    default:
      let known = Self.names + ["include", "includeAll", "redirectClassNameForKey"]
      throw QueryError(
        .invalidQuery, "unknown parameter \(name.quoted)",
        hint: name.didYouMean(among: known)
          ?? "the parameters are \(known.joined(separator: ", "))")
    }
  }

  /// The object under `parse` in a query document. A request is meant for a server, so it has a server's rules.
  ///
  /// - Throws: `unsupported` for what needs another class.
  func queryDocument() throws(QueryError) -> Document {
    guard include.isEmpty, !includeAll else { throw .needsAnotherClass("'include'") }
    guard redirectClassNameForKey == nil else { throw .needsAnotherClass("'redirectClassNameForKey'") }
    var query = ParseQuery(where: self.where, rules: .server)
    (query.order, query.skip) = (order.joined(separator: ","), skip)
    query.limit = limit == Self.noLimit ? nil : limit
    (query.keys, query.excludeKeys, query.count) = (keys, excludeKeys, count)
    return query.document
  }

  /// An object, or a string of JSON as Android sends it.
  package static func constraints(_ value: Value) throws(QueryError) -> Document {
    switch value {
    case .document(let constraints): return constraints
    case .null: return Document()
    case .string(let json):
      do { return json.isEmpty ? Document() : try Document(json: json) } catch { throw error.at("where") }
    default: throw QueryError(.syntax, "where: expected a JSON object, found \(value.typeDescription)")
    }
  }

  private static func wholeNumber(_ value: Value, _ name: String) throws(QueryError) -> Int? {
    if case .null = value { return nil }
    if value.stringValue == "" { return nil }
    guard let number = value.intValue ?? value.stringValue.flatMap({ Int($0) }), number >= 0 else {
      throw QueryError(
        .invalidQuery, "'\(name)' must be a whole number, zero or more, not \(value.json.abbreviated)")
    }
    return number
  }

  /// Text, or a list of names as one text with commas.
  private static func text(_ value: Value, _ name: String) throws(QueryError) -> String? {
    switch value {
    case .null: return nil
    case .string(let text): return text
    case .array(let items) where items.allSatisfy({ $0.stringValue != nil }):
      return items.compactMap(\.stringValue).joined(separator: ",")
    case .array, .document:
      throw QueryError(.invalidQuery, "'\(name)' must be field names, not \(value.json.abbreviated)")
    // A URL cannot tell the name `true` from the Boolean.
    default: return value.json
    }
  }

  private static func list(_ value: Value, _ name: String) throws(QueryError) -> [String]? {
    try text(value, name)?.utf8.split(separator: UInt8(ascii: ",")).map { String(Substring($0)) }
  }

  /// Truth as JavaScript has it, where the text "0" is true.
  package static func isOn(_ value: Value) -> Bool {
    switch value {
    case .null: false
    case .bool(let isOn): isOn
    case .string(let text): !text.isEmpty
    default: value.doubleValue != 0
    }
  }

  private static func checkReadPreference(_ value: Value) throws(QueryError) {
    let known = ["PRIMARY", "PRIMARY_PREFERRED", "SECONDARY", "SECONDARY_PREFERRED", "NEAREST"]
    guard isOn(value), !known.contains(value.stringValue?.uppercased() ?? "") else { return }
    throw QueryError(
      .invalidQuery, "unknown read preference \(value.json.abbreviated)",
      hint: "the preferences are \(known.joined(separator: ", "))")
  }
}
