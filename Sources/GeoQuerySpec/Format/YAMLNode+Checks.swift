import GeoQuery

/// Reading a node as what the format asks for. `name` is how an error calls the node.
extension YAMLNode {
  func requireKeys(among known: [String], in name: String) throws(YAMLError) {
    guard let entries else { throw mismatch(name, "keys and values") }
    guard let stray = entries.first(where: { !known.contains($0.key) }) else { return }
    throw YAMLError(
      "unknown key \(stray.key.quoted) in \(name)", hint: stray.key.suggestion(among: known),
      line: stray.keyStart.line + 1)
  }

  /// The same, where `later` are the keys that only format 2 has.
  func requireKeys(among known: [String], andFromFormat2 later: [String], format: Int, in name: String)
    throws(YAMLError)
  {
    if format == 1, let entry = entries?.first(where: { later.contains($0.key) }) {
      throw YAMLError(
        "unknown key \(entry.key.quoted) in \(name) of format 1", hint: "write spec: 2",
        line: entry.keyNode.line)
    }
    try requireKeys(among: format == 1 ? known : known + later, in: name)
  }

  func required(_ key: String, in name: String) throws(YAMLError) -> YAMLNode {
    guard let value = self[key] else { throw YAMLError("\(name) needs the key '\(key)'", line: line) }
    return value
  }

  func text(_ name: String) throws(YAMLError) -> String {
    guard let scalar, !isNull else { throw mismatch(name, "text") }
    return scalar.stringValue ?? scalar.json
  }

  func list(_ name: String) throws(YAMLError) -> [YAMLNode] {
    guard let elements else { throw mismatch(name, "a list") }
    return elements
  }

  func document(_ name: String) throws(YAMLError) -> Document {
    guard let document = value.documentValue else { throw mismatch(name, "keys and values") }
    return document
  }

  func documents(_ name: String) throws(YAMLError) -> [Document] {
    guard case .array(let items) = value else { throw mismatch(name, "a list") }
    if let stray = items.firstIndex(where: { $0.documentValue == nil }) {
      throw try list(name)[stray].mismatch("each item of \(name)", "keys and values")
    }
    return items.compactMap(\.documentValue)
  }

  func choice<Choice>(_ name: String, among choices: [Choice], spelt: (Choice) -> String) throws(YAMLError)
    -> Choice
  {
    let word = try text(name)
    guard let choice = choices.first(where: { spelt($0) == word }) else {
      throw YAMLError(
        "unknown \(name) \(word.quoted)", hint: word.suggestion(among: choices.map(spelt)), line: line)
    }
    return choice
  }

  func mismatch(_ name: String, _ wanted: String) -> YAMLError {
    YAMLError("\(name) must be \(wanted), not \(value.typeDescription)", line: line)
  }
}
