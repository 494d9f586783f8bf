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
    try list(name).map { element throws(YAMLError) in try element.document("each item of \(name)") }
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
