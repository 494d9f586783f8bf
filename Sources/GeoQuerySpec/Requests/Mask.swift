import GeoQuery

/// Stands `<secret:KEY:HASH>` for each secret in a reply, so that it is compared but never stored or shown.
struct Mask: Sendable {
  /// If it is set, its value is part of the key, and a file alone cannot confirm a guess.
  static let keyVariable = "GEOQUERY_SPEC_KEY"
  private static let wildcard = "<secret>"
  private static let opening = "<secret:"

  /// `nil` makes every secret `<secret>`, and so equal to any other.
  private let key: String?

  /// What a report shows.
  static let blank = Mask(key: nil)

  private init(key: String?) { self.key = key }

  /// A new mask for recording.
  init(salt: UInt32, _ variables: Variables) {
    key = Self.hex(salt) + (variables.values[Self.keyVariable].map { "+\($0)" } ?? "")
  }

  /// The mask that an expected body was written with, if any. Its variables are expanded.
  init?(usedIn body: Value) {
    guard body.withPacked({ $0.bytes.includes(Array("<secret".utf8)) }) else { return nil }
    var masks: [Mask] = []
    _ = body.mappingText { text, _ in
      if text == Self.wildcard { masks.append(.blank) }
      if let key = Self.key(in: text) { masks.append(Mask(key: key)) }
      return text
    }
    guard let mask = masks.first(where: { $0.key == nil }) ?? masks.first else { return nil }
    self = mask
  }

  /// Whether it lets any secret pass for any other.
  var isBlank: Bool { key == nil }

  /// The body with every secret masked, for comparing.
  func applied(to body: Value, _ variables: Variables) -> Value {
    masking(body, at: .value, variables) { text, place in
      guard Self.key(in: text) == nil else { return isBlank ? Self.wildcard : text }
      return Self.isSecret(text, at: place) || Self.written(text, at: place, variables) == nil
        ? digest(of: text) : text
    }
  }

  /// The value as a spec or a report writes it: with variables where they will do, and else with masks.
  func written(_ value: Value, at place: TextPlace = .value, _ variables: Variables) -> Value {
    masking(value, at: place, variables) { text, place in
      let isMasked = Self.key(in: text) != nil || text == Self.wildcard
      if !isMasked, let plain = Self.written(text, at: place, variables) { return plain }
      return variables.concealing(isMasked && !isBlank ? text : digest(of: text)) { name, _ in
        name == Self.keyVariable
      }
    }
  }

  /// Calls `mask` for each text. A long secret is one wherever else the value repeats it.
  private func masking(
    _ value: Value, at place: TextPlace, _ variables: Variables, _ mask: (String, TextPlace) -> String
  ) -> Value {
    var secrets = Variables()
    let masked = value.mappingText(at: place, takesNumbers: true) { text, place in
      if case .secret = place, !isBlank, text.utf8.count >= 8, Self.key(in: text) == nil,
        Self.written(text, at: place, variables) == nil
      {
        secrets.set("secret", to: text)
      }
      return mask(text, place)
    }
    guard !secrets.values.isEmpty else { return masked }
    return value.mappingText(at: place, takesNumbers: true) { text, place in
      let isRepeat = place == .value && secrets.concealing(text, spelling: \.self) != text
      return mask(text, isRepeat ? .secret(name: "") : place)
    }
  }

  /// `nil` if variables cannot stand for all that is secret in the text.
  private static func written(_ text: String, at place: TextPlace, _ variables: Variables) -> String? {
    let concealed = variables.concealing(text) { _, isLong in isLong || place != .key }
    guard concealed != text else { return isSecret(text, at: place) ? nil : text }
    guard variables.expanding(concealed).isBytewiseEqual(to: text) else { return nil }
    let isOneVariable = concealed.hasPrefix("${") && concealed.firstIndex(of: "}") == concealed.indices.last
    return isOneVariable || !isSecret(concealed, at: place) ? concealed : nil
  }

  private static func isSecret(_ text: String, at place: TextPlace) -> Bool {
    if case .secret = place { !text.isEmpty } else { text.mentionsSecret }
  }

  /// Half of the hash is enough to tell two values apart, and too little to give a token back.
  private func digest(of text: String) -> String {
    guard let key else { return Self.wildcard }
    let halves = [0, 1].map { SipHash(key: ($0, 0)).hash(of: Array(key.utf8)) }
    let hash = SipHash(key: (halves[0], halves[1])).hash(of: Array(text.utf8))
    return "\(Self.opening)\(key):\(Self.hex(UInt32(truncatingIfNeeded: hash)))>"
  }

  private static func key(in text: String) -> String? {
    guard text.utf8.starts(with: opening.utf8), text.hasSuffix(">"), text.dropLast(9).hasSuffix(":") else {
      return nil
    }
    return String(text.dropFirst(opening.count).dropLast(10))
  }

  private static func hex(_ number: UInt32) -> String { String(number, radix: 16).zeroPadded(to: 8) }
}
