import GeoQuery

/// Where a text stands in a value.
enum TextPlace: Equatable {
  case key
  case value
  /// Under a name that marks a key, a token or a password.
  case secret(name: String)
}

extension Value {
  /// The value with each string and each key replaced.
  ///
  /// - Parameters:
  ///   - place: Where this value stands. An operator, such as `$in`, counts as its field.
  ///   - takesNumbers: Whether a secret that is a number, such as a PIN, counts as the text `#1234`.
  ///   - transform: Gets a text and its place.
  func mappingText(
    at place: TextPlace = .value, takesNumbers: Bool = false, _ transform: (String, TextPlace) -> String
  ) -> Value {
    var writer = PackedWriter()
    withPacked { $0.write(at: place, takesNumbers, to: &writer, transform) }
    return Value(copying: writer.value(at: 0))
  }
}

extension PackedValue {
  fileprivate func write(
    at place: TextPlace, _ takesNumbers: Bool, to writer: inout PackedWriter,
    _ transform: (String, TextPlace) -> String
  ) {
    guard isContainer else {
      if takesNumbers, case .secret = place, let number {
        return writer.append(.string(transform("#\(number)", place)))
      }
      guard kind == .string else { return writer.append(packed: self) }
      return transform(contents.string, place).withBytes { writer.append(string: $0) }
    }
    let mark = writer.begin(kind)
    if kind == .array {
      for element in elements { element.write(at: place, takesNumbers, to: &writer, transform) }
    } else {
      let isAllSecret = if case .secret(let name) = place { name.namesLogins } else { false }
      for (key, value) in fields {
        let name = key.string
        writer.key(text: transform(name, .key))
        let inherits = isAllSecret || key.first == UInt8(ascii: "$")
        value.write(at: inherits ? place : TextPlace(under: name), takesNumbers, to: &writer, transform)
      }
    }
    writer.end(mark)
  }
}

extension TextPlace {
  init(under name: String) { self = name.namesSecret ? .secret(name: name) : .value }
}

extension String {
  /// The letters and digits of a name in lower case, so that `X-Api-Key` and `x_api_key` are one.
  var bareName: String {
    String(unsafeUninitializedCapacity: utf8.count) { letters in
      var count = 0
      for byte in utf8 where byte.isAlphanumeric {
        letters[count] = byte | 0x20
        count += 1
      }
      return count
    }
  }

  /// Whether a header, parameter or field of this name holds a key, a token or a password.
  var namesSecret: Bool {
    let name = bareName
    return name.withBytes { letters in
      name == "auth" || name == "jwt" || name == "sig"
        || Self.secretEndings.contains { letters.reversed().starts(with: $0.reversed()) }
        || Self.loginWords.contains(where: letters.includes)
    }
  }

  /// Whether all that lies under this name is secret, as in Parse's `authData`.
  fileprivate var namesLogins: Bool { bareName.withBytes { Self.loginWords.contains(where: $0.includes) } }

  private static let loginWords = ["authdata", "socialidentity", "credential"].map { Array($0.utf8) }

  private static let secretEndings = [
    "token", "secret", "password", "passwd", "authorization", "signature", "apikey", "masterkey",
    "maintenancekey",
    "clientkey", "javascriptkey", "windowskey", "dotnetkey", "webhookkey", "restkey", "appkey", "accesskey",
    "secretkey", "privatekey", "authkey", "subscriptionkey",
  ].map { Array($0.utf8) }

  /// Parse's session tokens, which their form gives away wherever they stand.
  var sessionTokens: [String] {
    withBytes { text in
      var (tokens, offset) = ([String](), 1)
      while offset < text.count, let colon = text.offset(of: UInt8(ascii: ":"), from: offset) {
        offset = colon + 1
        if text[colon - 1] == UInt8(ascii: "r"),
          text[offset...].prefix(32).count(where: { $0.hexValue != nil }) == 32
        {
          tokens.append(text.part(colon - 1..<offset + 32).string)
        }
      }
      return tokens
    }
  }

  /// Whether the text has a token, or gives a value to a secret's name, as JSON and addresses do.
  var mentionsSecret: Bool {
    !sessionTokens.isEmpty
      || withBytes { text in
        text.indices.contains { place in
          let isKey = text[place] == UInt8(ascii: ":") && place > 0 && "\"'".utf8.contains(text[place - 1])
          guard isKey || text[place] == UInt8(ascii: "=") else { return false }
          let end = isKey ? place - 1 : place
          let length = text[..<end].suffix(40).reversed().prefix {
            $0.isIdentifierPart || $0 == UInt8(ascii: "-") || $0 == UInt8(ascii: "\\")
          }.count
          return text.part(end - length..<end).string.namesSecret
        }
      }
  }
}
