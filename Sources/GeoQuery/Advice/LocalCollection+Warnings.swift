extension LocalCollection {
  /// The warnings of a query that is bound already. A caller who has run it gives the number of results.
  func warnings(for query: Query, resultCount: Int?) -> [QueryWarning] {
    let isKnownEmpty = resultCount == 0 && query.skip == 0 && query.limit != 0
    let hasMatch = resultCount ?? 0 > 0 || !isKnownEmpty && hasMatch(for: query) != false
    let (questions, policy) = (query.surveyQuestions(hasMatch: hasMatch), query.restriction?.policy)
    func survey() -> [QueryWarning] { FieldSurvey.warnings(for: questions) { answer($0, under: policy) } }
    let warnings = policy == nil ? findings.warnings.value(for: questions, orElse: survey) : survey()
    guard !hasMatch else { return warnings }
    return warnings.addingSwappedMatch { query.withCoordinatesSwapped.flatMap(self.hasMatch(for:)) == true }
  }

  /// `nil` if the query fails.
  private func hasMatch(for query: Query) -> Bool? {
    var probe = query
    (probe.sort, probe.skip, probe.limit, probe.projection) = ([], 0, 1, nil)
    return (try? search(probe, budget: nil).results()).map { !$0.isEmpty }
  }

  private func answer(_ question: SurveyQuestion, under policy: Policy?) -> QueryWarning? {
    // Most data has no swapped locations, and one unrestricted check shows that for every policy.
    if question.topic == .order, policy != nil, answer(question, under: nil) == nil { return nil }
    let surveys = policy?.requirements.isEmpty == false ? findings.surveysUnderRequire : findings.surveys
    return surveys.value(for: Findings.Survey(question: question, policy: policy)) {
      let isAbsent = !question.path.hasPosition && !mayHave(question.path)
      if isAbsent, !question.isAboutPresence { return nil }
      return answerFromFirstVisibleDocuments(question, under: policy, isAbsent: isAbsent)
        ?? answerFromAllDocuments(question, under: policy, isAbsent: isAbsent)
    }
  }

  /// Asks for the documents of a `require` as a query, which an index can serve. `nil` if more must be seen.
  private func answerFromFirstVisibleDocuments(
    _ question: SurveyQuestion, under policy: Policy?, isAbsent: Bool
  )
    -> QueryWarning??
  {
    guard let requirements = policy?.requirements, !requirements.isEmpty else { return nil }
    // One document nearly always answers it, and a scan for one ends soonest.
    for limit in [1, 1000] {
      var visible = Query(root: .and(requirements))
      visible.limit = limit
      guard let hits = try? search(visible, budget: nil).results() else { return nil }
      var survey = FieldSurvey([question], policy: policy)
      for hit in hits where !survey.isSettled { survey.observe(rows.documents[hit.row].packed) }
      if survey.isSettled || isAbsent && !survey.isSampling || hits.count < limit {
        return .some(survey.warnings.first)
      }
    }
    return nil
  }

  /// For a field that is known to be absent, only the documents sampled for a suggestion are read.
  private func answerFromAllDocuments(_ question: SurveyQuestion, under policy: Policy?, isAbsent: Bool)
    -> QueryWarning?
  {
    var survey = FieldSurvey([question], policy: policy)
    for row in rows.presentRows {
      survey.observe(rows.documents[row].packed)
      if survey.isSettled || isAbsent && !survey.isSampling { break }
    }
    return survey.warnings.first
  }
}
