import GeoQuery

extension Value {
  /// The value with each string and each key replaced.
  func mappingText(_ transform: (_ text: String, _ isKey: Bool) -> String) -> Value {
    switch self {
    case .string(let text): .string(transform(text, false))
    case .array(let items): .array(items.map { $0.mappingText(transform) })
    case .document(let fields):
      .document(Document(fields.map { (transform($0.key, true), $0.value.mappingText(transform)) }))
    default: self
    }
  }

  /// The value with each key, token and password replaced. An operator, such as `$in`, counts as its field.
  ///
  /// - Parameters:
  ///   - key: The name under which this value stands.
  ///   - transform: Gets the name and the secret.
  func mappingSecrets(key: String = "", _ transform: (_ key: String, _ secret: String) -> String) -> Value {
    switch self {
    case .string(let text) where text.isParseSessionToken: .string(transform("sessionToken", text))
    case .string(let text) where !text.isEmpty && key.namesSecret: .string(transform(key, text))
    case .array(let items): .array(items.map { $0.mappingSecrets(key: key, transform) })
    case .document(let fields):
      .document(
        Document(
          fields.map {
            ($0.key, $0.value.mappingSecrets(key: $0.key.hasPrefix("$") ? key : $0.key, transform))
          }))
    default: self
    }
  }
}

extension String {
  /// The letters and digits of a name in lower case, so that `X-Api-Key` and `x_api_key` are one.
  var bareName: String { String(decoding: lowercased().utf8.filter(\.isAlphanumeric), as: UTF8.self) }

  /// Whether a header, parameter or field of this name holds a key, a token or a password.
  var namesSecret: Bool {
    let name = bareName
    return Self.secretEndings.contains(where: name.hasSuffix) || ["auth", "jwt", "sig"].contains(name)
  }

  private static let secretEndings = [
    "token", "secret", "password", "passwd", "authorization", "signature", "credential", "credentials",
    "apikey", "masterkey", "maintenancekey", "clientkey", "javascriptkey", "windowskey", "dotnetkey",
    "webhookkey", "restkey", "appkey", "accesskey", "secretkey", "privatekey", "authkey", "subscriptionkey",
  ]

  fileprivate var isParseSessionToken: Bool {
    utf8.count == 34 && hasPrefix("r:") && utf8.dropFirst(2).allSatisfy { $0.hexValue != nil }
  }
}
