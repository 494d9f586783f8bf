/// Where a page of a near query ended. As text it is safe in a URL, and it is good on any copy of the data.
///
/// It holds a distance, and a fingerprint of each result already given at that distance. So its text grows by 14
/// characters for each of the places that tie at the end of a page.
public struct NearCursor: Hashable, Sendable {
  /// A fingerprint of the query's point and field.
  let origin: UInt64
  /// In radians. Every result that is nearer has been given.
  let floor: Double
  /// The results that have been given and are not below the floor, sorted.
  let seen: [UInt64]
}

extension NearCursor: LosslessStringConvertible, Codable {
  /// Reads ``description``, or returns `nil` for any other text.
  public init?(_ description: String) {
    let parts = description.split(separator: "-", omittingEmptySubsequences: false)
    let numbers = parts.compactMap { UInt64($0, radix: 36) }
    guard numbers.count == parts.count, numbers.count > 2, Double(bitPattern: numbers[1]).isFinite else {
      return nil
    }
    self.init(origin: numbers[0], floor: Double(bitPattern: numbers[1]), seen: numbers.dropFirst(2).sorted())
  }

  /// The cursor as letters, digits and hyphens.
  public var description: String {
    ([origin, floor.bitPattern] + seen).map { String($0, radix: 36) }.joined(separator: "-")
  }

  /// Decodes ``description``.
  public init(from decoder: any Decoder) throws {
    let container = try decoder.singleValueContainer()
    guard let cursor = NearCursor(try container.decode(String.self)) else {
      throw DecodingError.dataCorruptedError(in: container, debugDescription: "the text is no cursor")
    }
    self = cursor
  }

  /// Encodes ``description``.
  public func encode(to encoder: any Encoder) throws { try description.encode(to: encoder) }
}

/// Some results of a near query, and the way to the rest.
public struct NearPage<Element> {
  /// The results, nearest first.
  public let matches: [Element]
  /// What to ask for the next page with, or `nil` if this is the last.
  public let next: NearCursor?

  func map<Other>(_ transform: (Element) throws(QueryError) -> Other) throws(QueryError) -> NearPage<Other> {
    NearPage<Other>(matches: try matches.map(transform), next: next)
  }
}

extension NearPage: Sendable where Element: Sendable {}
