/// Gathers the warnings that need data, from documents that pass by once.
///
/// For a parallel scan, give each worker a copy, and ``merge(_:)`` them at the end. Once every named field has
/// been seen and something has matched, a document costs one look at the type of its location.
package struct StreamAdvisor: Sendable {
  private enum Outcome { case nothingMatches, matchesWhenSwapped, matches }

  private var survey: FieldSurvey
  private let swapped: PreparedQuery?
  private var outcome = Outcome.nothingMatches

  /// The top-level keys that ``observe(_:matched:)`` must find in each document that has them.
  package let keys: [String]

  package init(for query: Query) {
    let questions = query.surveyQuestions()
    survey = FieldSurvey(questions, policy: query.restriction?.policy)
    swapped = query.withCoordinatesSwapped.flatMap { try? PreparedQuery($0) }
    let paths = questions.map(\.path) + (query.restriction?.policy.requiredPaths ?? [])
    keys = Set(paths).map(\.root).sorted() + (swapped?.filterKeys ?? [])
  }

  /// Whether the next document should come with all its keys, from which a misspelt field gets its suggestion. True
  /// only while a named field has not been seen, and for a few hundred documents at most.
  package var wantsWholeDocuments: Bool { survey.isSampling }

  /// Looks at one document. `matched` says whether it passed the filter and near, before skip and limit.
  @inline(__always)
  package mutating func observe(_ document: PackedValue, matched: Bool) {
    survey.observe(document)
    if matched {
      if outcome != .matches { survey.noteMatch() }
      outcome = .matches
    } else if outcome == .nothingMatches, let swapped, (try? swapped.distance(ifMatching: document)) != nil {
      outcome = .matchesWhenSwapped
    }
  }

  /// Adds what a copy of this advisor saw.
  package mutating func merge(_ other: StreamAdvisor) {
    survey.merge(other.survey)
    if outcome != .matches, other.outcome != .nothingMatches { outcome = other.outcome }
  }

  /// The warnings, if every document has been observed. A scan that stops early cannot know them.
  package var warnings: [QueryWarning] {
    survey.warnings.addingSwappedMatch(if: { outcome == .matchesWhenSwapped })
  }
}

extension [QueryWarning] {
  /// An existing warning about latitude-first names is more precise, so add no second one.
  func addingSwappedMatch(if matchesWhenSwapped: () -> Bool) -> [QueryWarning] {
    contains { $0.code == .swappedCoordinates } || !matchesWhenSwapped() ? self : [.matchesWhenSwapped] + self
  }
}
