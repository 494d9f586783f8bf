import GeoQuery

/// What a config file or a variable gives for one option. As in Parse Server, text can spell any value.
///
/// No error quotes the value, which may be a secret.
struct OptionValue {
  let name: String
  let value: Value

  /// The value that text spells as JSON, or else the value itself.
  var parsed: Value { value.stringValue.flatMap { try? Value(json: $0) } ?? value }

  func read<Setting>(_ expected: String, _ setting: (Value) -> Setting?) throws(QueryError) -> Setting {
    guard let setting = setting(value) else {
      throw QueryError(.invalidQuery, "the option \(name.quoted) must be \(expected)")
    }
    return setting
  }

  func json<Setting>(_ expected: String, _ setting: (Value) -> Setting?) throws(QueryError) -> Setting {
    try read(expected) { _ in setting(parsed) }
  }

  func text() throws(QueryError) -> String { try read("text", \.stringValue) }

  func flag() throws(QueryError) -> Bool {
    try json("true or false") { $0.boolValue ?? $0.intValue.flatMap { [0: false, 1: true][$0] } }
  }

  func count() throws(QueryError) -> Int {
    try json("a whole number above zero") { $0.intValue.flatMap { $0 > 0 ? $0 : nil } }
  }

  /// A list, or text with commas. A name may go into a header, and so has no control character.
  func names() throws(QueryError) -> [String] {
    try read("a list of names") { _ in
      items.flatMap { $0.allSatisfy { !$0.isEmpty && $0 == $0.escapingControlCharacters } ? $0 : nil }
    }
  }

  func addresses() throws(QueryError) -> [Gateway.AddressRange] {
    try read("a list of IP addresses or ranges") { _ in
      items.flatMap {
        Value.array($0.map(Value.string)).list { $0.stringValue.flatMap(Gateway.AddressRange.init) }
      }
    }
  }

  private var items: [String]? { parsed.list(of: \.stringValue) ?? value.stringValue?.commaSeparatedItems }
}

extension Value {
  /// The elements, if this is a list and `element` reads them all.
  func list<Element>(of element: (Value) -> Element?) -> [Element]? {
    guard let items = arrayValue, case let elements = items.compactMap(element) else { return nil }
    return elements.count == items.count ? elements : nil
  }

  /// The fields, if this is an object with no repeated key and `element` reads all its values.
  func mapping<Element>(of element: (Value) -> Element?) -> [String: Element]? {
    mapping(by: { $0 }, of: element)
  }

  func mapping<Key: Hashable, Element>(by key: (String) -> Key, of element: (Value) -> Element?) -> [Key:
    Element]?
  {
    guard let fields = documentValue else { return nil }
    var mapping: [Key: Element] = [:]
    for (name, value) in fields { mapping[key(name)] = element(value) }
    return mapping.count == fields.count ? mapping : nil
  }
}
