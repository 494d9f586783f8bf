import GeoQuery

extension Value {
  /// YAML on one line that reads back as exactly this value, also in a YAML 1.1 reader.
  var yaml: String {
    var text: [UInt8] = []
    withPacked { text.append(yaml: $0) }
    return String(decoding: text, as: UTF8.self)
  }
}

extension String {
  var yaml: String { Value.string(self).yaml }
}

extension [UInt8] {
  fileprivate mutating func append(yaml value: PackedValue) {
    switch value.kind {
    case .string: append(yaml: value.contents)
    case .array:
      append(UInt8(ascii: "["))
      for (index, element) in value.elements.enumerated() {
        if index > 0 { self += ", ".utf8 }
        append(yaml: element)
      }
      append(UInt8(ascii: "]"))
    case .document:
      append(UInt8(ascii: "{"))
      for (index, field) in value.fields.enumerated() {
        if index > 0 { self += ", ".utf8 }
        // A key of over 1,024 characters, escapes included, must be announced.
        if field.key.count > 100 { self += "? ".utf8 }
        append(yaml: field.key)
        self += ": ".utf8
        append(yaml: field.value)
      }
      append(UInt8(ascii: "}"))
    default: self += Self.yaml(scalar: Value(copying: value)).utf8
    }
  }

  private static func yaml(scalar: Value) -> String {
    if case .regularExpression(let pattern, let options) = scalar {
      return "{$regularExpression: {pattern: \(pattern.yaml), options: \(options.yaml)}}"
    }
    let json = scalar.json(style: .lossless)
    if json.utf8.first == UInt8(ascii: "{") { return json.replacing("\":", with: "\": ") }
    // YAML 1.1 wants a point before the exponent.
    guard case .double = scalar, !json.utf8.contains(UInt8(ascii: ".")) else { return json }
    return json.replacing("e", with: ".0e")
  }

  /// A bare word where that is safe, and otherwise in double quotes, with what cannot be seen escaped.
  private mutating func append(yaml text: Bytes) {
    func isLetter(_ byte: UInt8) -> Bool {
      byte.isASCIILetter || byte == UInt8(ascii: "_") || byte == UInt8(ascii: "$")
    }
    let isWord =
      text.first.map(isLetter) == true
      && text.allSatisfy { isLetter($0) || $0.isDigit || $0 == UInt8(ascii: ".") || $0 == UInt8(ascii: "-") }
    let isKeyword = text.withLowercased { word in
      switch word {
      case "null", "true", "false", "yes", "no", "on", "off": true
      default: false
      }
    }
    if isWord, !isKeyword { return append(contentsOf: text) }
    append(UInt8(ascii: "\""))
    if text.allSatisfy({ (0x20..<0x7F).contains($0) && $0 != UInt8(ascii: "\"") && $0 != UInt8(ascii: "\\") })
    {
      append(contentsOf: text)
    } else {
      for scalar in text.string.unicodeScalars { self += Self.escaped(scalar).utf8 }
    }
    append(UInt8(ascii: "\""))
  }

  private static func escaped(_ scalar: Unicode.Scalar) -> String {
    switch scalar {
    case "\"", "\\": "\\\(scalar)"
    case "\n": "\\n"
    case " "..."~": String(scalar)
    case _ where scalar.properties.isAlphabetic && !scalar.properties.isGraphemeExtend: String(scalar)
    case ..."\u{FFFF}": "\\u" + String(scalar.value, radix: 16).zeroPadded(to: 4)
    default: "\\U" + String(scalar.value, radix: 16).zeroPadded(to: 8)
    }
  }
}
