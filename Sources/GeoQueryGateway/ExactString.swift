import GeoQuery

/// An id or a name that equals another only byte for byte. To `String`, the kelvin sign equals the letter K.
struct ExactString: Hashable, Sendable, ExpressibleByStringLiteral {
  let text: String

  init(_ text: String) { self.text = text }

  init(stringLiteral text: String) { self.text = text }

  static func == (a: ExactString, b: ExactString) -> Bool { a.text.isBytewiseEqual(to: b.text) }
}
