/// A sign that a valid query may not mean what its author wanted.
public struct QueryWarning: Hashable, Sendable, CustomStringConvertible {
  /// The kind of warning. Later versions may add codes.
  public struct Code: RawRepresentable, Hashable, Sendable, CustomStringConvertible {
    /// The code as specs and the batch protocol spell it.
    public let rawValue: String

    /// Creates a code from its spelling, such as `near-capped`.
    public init(rawValue: String) { self.rawValue = rawValue }

    /// The code's spelling.
    public var description: String { rawValue }

    /// Parse's 100-mile bound was added to a near query.
    public static let nearCapped = Code(rawValue: "near-capped")
    /// Latitude and longitude seem exchanged, in the query or in the data.
    public static let swappedCoordinates = Code(rawValue: "swapped-coordinates")
    /// Radians above π, or a GeoJSON distance under one metre.
    public static let suspiciousDistance = Code(rawValue: "suspicious-distance")
    /// A box's west edge is east of its east edge.
    public static let boxWraps = Code(rawValue: "box-wraps")
    /// A sort replaces a near query's order.
    public static let orderReplacesDistance = Code(rawValue: "order-replaces-distance")
    /// A Parse Polygon object is under `$polygon`, where it is read longitude first.
    public static let polygonOrder = Code(rawValue: "polygon-order")
    /// A ring's winding and extent suggest more than a hemisphere, but it selects the smaller side.
    public static let ringInverted = Code(rawValue: "ring-inverted")
    /// A key has no effect.
    public static let ignoredKey = Code(rawValue: "ignored-key")
    /// No document has a field that the query names.
    public static let unknownField = Code(rawValue: "unknown-field")
    /// Nothing matches, and no stored value of a field has a type that its operand could match.
    public static let typeMismatch = Code(rawValue: "type-mismatch")
    /// A geo field exists, but holds no location in any document.
    public static let unusableLocations = Code(rawValue: "unusable-locations")
    /// Plain text in a YAML query looks like the MongoDB shell's notation, such as `/a/i`.
    public static let suspiciousValue = Code(rawValue: "suspicious-value")

    package static let all: [Code] = [
      .nearCapped, .swappedCoordinates, .suspiciousDistance, .boxWraps, .orderReplacesDistance, .polygonOrder,
      .ringInverted, .ignoredKey, .unknownField, .typeMismatch, .unusableLocations, .suspiciousValue,
    ]
  }

  /// The kind of warning.
  public let code: Code
  /// What was noticed, and its remedy.
  public let message: String
  /// The settings that would carry out the remedy.
  package let remedies: [Remedy]
  /// For a warning about stored data: the field that the query names, then any that is suggested in its place.
  package let fieldNames: [String]
  /// The message without what it quotes, if a client under a policy must be told too.
  package var discreetMessage: String?

  package init(_ code: Code, _ message: String, remedies: [Remedy] = [], fieldNames: [String] = []) {
    self.code = code
    self.message = message
    self.remedies = remedies
    self.fieldNames = fieldNames
  }

  /// The warning for a fault that the request can do without.
  package init(_ code: Code, _ error: QueryError) {
    let value = error.source.map { ": \($0.quoted)" } ?? ""
    self.init(code, error.message + value + (error.hint.map { "; \($0)" } ?? ""), remedies: error.remedies)
  }

  /// The code and the message. Safe to print on a terminal.
  public var description: String { "warning[\(code)]: \(message.escapingControlCharacters)" }
}
