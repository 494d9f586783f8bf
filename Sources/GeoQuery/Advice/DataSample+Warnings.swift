extension DataSample {
  /// The warnings that a backend's first documents prove. What they lack, a later document may have, so only an
  /// unknown field is reported for a larger collection, once a query has confirmed it.
  func warnings(for query: Query, hasMatch: Bool, firstResult: Document?) -> [QueryWarning] {
    let questions = query.surveyQuestions(hasMatch: hasMatch)
    // A result shows the order of its coordinates, with no further query.
    var results = FieldSurvey(questions.filter { $0.topic == .order }, policy: nil)
    firstResult?.withPacked { results.observe($0) }

    var survey = FieldSurvey(questions.filter { !hasMatch || $0.topic != .order }, policy: policy)
    let limit = 1000
    var count = 0
    if !survey.isSettled {
      let read: Void? = try? scan(limit: limit) { document in
        document.withPacked { survey.observe($0) }
        count += 1
        return !survey.isSettled
      }
      guard read != nil else { return [] }
    }
    let proven = survey.warnings.filter { warning in
      guard count == limit, warning.code != .swappedCoordinates else { return true }
      guard warning.code == .unknownField, let path = try? warning.fieldNames.first.map(FieldPath.init(_:))
      else {
        return false
      }
      return hasResult(Query(root: .field(path, [.exists(true)]))) == false
    }
    guard !hasMatch else { return results.warnings + proven }
    return proven.addingSwappedMatch { query.withCoordinatesSwapped.flatMap(hasResult) == true }
  }

  /// `nil` if the backend refuses the query.
  private func hasResult(_ query: Query) -> Bool? {
    try? first(where: query.clientFilter, near: query.near) != nil
  }
}
