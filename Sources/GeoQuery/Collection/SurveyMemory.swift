import Synchronization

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

/// What has been found out about one state of a collection, so that a field is looked for only once.
final class SurveyMemory: Sendable {
  private struct Key: Hashable {
    let question: SurveyQuestion
    let policy: Policy?

    func hash(into hasher: inout Hasher) {
      hasher.combine(question.path)
      hasher.combine(policy?.requirements)
    }
  }

  private static var capacity: Int { 4096 }

  /// Answers under a `require` are kept apart, so that a stream of users evicts nothing that all of them share.
  private let answers = Mutex<[[Key: QueryWarning?]]>([[:], [:]])

  func answer(to question: SurveyQuestion, under policy: Policy?, orElse survey: () -> QueryWarning?)
    -> QueryWarning?
  {
    let (key, table) = (
      Key(question: question, policy: policy), policy?.requirements.isEmpty == false ? 1 : 0
    )
    if let known = answers.withLock({ $0[table][key] }) { return known }
    let answer = survey()
    answers.withLock { answers in
      if answers[table].count == Self.capacity { answers[table].removeAll() }
      answers[table].updateValue(answer, forKey: key)
    }
    return answer
  }
}
