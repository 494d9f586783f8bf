import GeoQuery

/// One query on one data set, put to the local paths and to a reference.
struct Trial {
  var data: DataSet
  var query: Document
  /// `find` or `count`.
  let operation: Question.Operation

  /// Two answers that differ.
  struct Disagreement {
    /// The reference's answer, or the scan's where the index differs from that.
    let expected: Result<Value, QueryError>
    let actual: Result<Value, QueryError>
    let expectedBy: String
    let actualBy: String
    /// Whether the order of the documents is part of the answer.
    let isOrdered: Bool

    /// Whether the same two sides differ in the same way, which keeps shrinking on one fault.
    func isLike(_ other: Disagreement) -> Bool {
      expectedBy == other.expectedBy && expected.refusal == other.expected.refusal
        && actual.refusal == other.actual.refusal
    }
  }
}

extension Result<Value, QueryError> {
  var refusal: QueryError.Code? { if case .failure(let error) = self { error.code } else { nil } }
}
