import Synchronization

extension LocalCollection {
  /// Returns the warnings that depend on these documents: `unknown-field` and `swapped-coordinates`.
  ///
  /// For a restricted query they reveal nothing that its policy hides: documents outside `require` are not looked
  /// at, and only allowed names are suggested. ``Query/warnings`` has those that need no data.
  public func warnings(for query: Query) -> [QueryWarning] {
    withoutOrigins.warnings(for: (try? query.bound(to: self)) ?? query, resultCount: nil)
  }

  /// The same for a caller who has run the query, which saves running it again.
  package func warnings(for query: Query, resultCount: Int?) -> [QueryWarning] {
    let policy = query.restriction?.policy
    let fields = NamedFields(in: query)
    var warnings: [QueryWarning] = []
    for path in fields.locations {
      // Most data has no such object at all, which one look settles for every policy.
      guard let warning = answer(SurveyQuestion(path: path, isAboutOrder: true, policy: nil)) else {
        continue
      }
      if policy == nil || answer(SurveyQuestion(path: path, isAboutOrder: true, policy: policy)) != nil {
        warnings.append(warning)
      }
    }
    let capacity = warnings.count + FieldSurvey.reportCapacity
    for path in fields.all where warnings.count < capacity {
      if let warning = answer(SurveyQuestion(path: path, isAboutOrder: false, policy: policy)) {
        warnings.append(warning)
      }
    }
    guard resultCount ?? 0 == 0 else { return warnings }
    return warnings.addingSwappedMatch {
      guard let swapped = query.withCoordinatesSwapped else { return false }
      let isKnownEmpty = resultCount == 0 && query.skip == 0 && query.limit != 0
      return (isKnownEmpty || hasMatch(for: query) == false) && hasMatch(for: swapped) == true
    }
  }

  /// `nil` if the query fails.
  private func hasMatch(for query: Query) -> Bool? {
    var probe = Query(root: query.root, near: query.near)
    probe.limit = 1
    return (try? matches(probe)).map { !$0.isEmpty }
  }

  private func answer(_ question: SurveyQuestion) -> QueryWarning? {
    surveys.answer(to: question) {
      let fields =
        question.isAboutOrder ? NamedFields(locations: [question.path]) : NamedFields(all: [question.path])
      var survey = FieldSurvey(of: fields, policy: question.policy)
      for row in rows.presentRows {
        survey.observe(rows.documents[row].packed)
        if survey.isSettled { break }
      }
      return survey.warnings.first
    }
  }
}

/// Whether a field is unknown, or holds locations in the wrong order, among the documents that a policy shows.
struct SurveyQuestion: Hashable {
  let path: FieldPath
  let isAboutOrder: Bool
  let policy: Policy?

  func hash(into hasher: inout Hasher) {
    hasher.combine(path)
    hasher.combine(policy?.requirements)
  }
}

/// What has been found out about one state of a collection, so that a field is looked for only once.
final class SurveyMemory: Sendable {
  private static var capacity: Int { 4096 }

  private let answers = Mutex<[SurveyQuestion: QueryWarning?]>([:])

  func answer(to question: SurveyQuestion, orElse survey: () -> QueryWarning?) -> QueryWarning? {
    if let known = answers.withLock({ $0[question] }) { return known }
    let answer = survey()
    answers.withLock { answers in
      if answers.count == Self.capacity { answers.removeAll() }
      answers.updateValue(answer, forKey: question)
    }
    return answer
  }
}
