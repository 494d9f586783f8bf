/// Something to find out about the values that documents hold at one path.
struct SurveyQuestion: Hashable, Sendable {
  enum Topic: Hashable, Sendable {
    /// Whether names say that its locations are stored latitude first.
    case order
    /// Whether any document has the field. If none does, a field of the same use is suggested.
    case presence(isLocation: Bool)
    /// Whether any of its values is a location. On the sphere, a pair must be degrees.
    case location(isOnSphere: Bool)
    /// Whether any of its values has one of these types.
    case types(ValueTypes)
  }

  let path: FieldPath
  let topic: Topic

  var isAboutPresence: Bool { if case .presence = topic { true } else { false } }
}

/// A set of the groups of types within which MongoDB compares values.
struct ValueTypes: OptionSet, Hashable, Sendable {
  var rawValue: UInt32
}
