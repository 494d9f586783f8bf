import GeoQuery

extension YAMLNode {
  /// A warning for each plain scalar that looks like the MongoDB shell's notation, which YAML reads as text.
  var notationWarnings: [QueryWarning] {
    if let children = elements ?? entries?.map(\.value) { return children.flatMap(\.notationWarnings) }
    guard let text = plainText, let remedy = Self.extendedJSON(forNotation: text) else { return [] }
    return [
      QueryWarning(
        .suspiciousValue,
        "\(text.quoted) on line \(line) is plain text in YAML; write \(remedy), or quote it if text is meant")
    ]
  }

  private static func extendedJSON(forNotation text: String) -> String? {
    if text.hasPrefix("/") {
      let flags = text.dropFirst().split(separator: "/", omittingEmptySubsequences: false).dropFirst().last
      return flags?.allSatisfy("gimsux".contains) == true ? "{$regex: …, $options: …}" : nil
    }
    guard let call = text.firstIndex(of: "(") else { return nil }
    switch text[..<call].trimmingPrefix("new ") {
    case "ISODate", "Date": return "{$date: …}"
    case "ObjectId", "ObjectID": return "{$oid: …}"
    case "NumberInt", "Int32", "NumberLong", "Long", "Double": return "the bare number"
    case "NumberDecimal", "Decimal128": return "{$numberDecimal: …}"
    case "UUID": return "{$uuid: …}"
    case "BinData": return "{$binary: …}"
    case "Timestamp": return "{$timestamp: …}"
    case "RegExp": return "{$regex: …, $options: …}"
    default: return nil
    }
  }
}
