import GeoQuery

/// An implementation under test: GeoQuery itself, a MongoDB server, an HTTP server, or another program.
///
/// Its methods throw only when the target itself fails. A refusal is a result.
package protocol SpecTarget: AnyObject {
  /// How reports call it.
  var name: String { get }

  /// Whether the data is loaded into a server, so that a case which never gets there proves less.
  var hasServer: Bool { get }

  /// Answers `question` over `data`, which it loads unless that is already in place.
  func reply(to question: Question, over data: DataSet) throws(QueryError) -> Answer

  /// Answers an HTTP request. A target with an app of its own needs neither `data` nor the gateway's `keys`.
  func reply(to request: SpecRequest, over data: DataSet, keys: Document) throws(QueryError)
    -> Result<SpecReply, QueryError>

  /// What a server says to these arguments of MongoDB's `find`, sent unchecked. `nil` if none was asked.
  func serverAnswer(toFind arguments: Document, over data: DataSet) throws(QueryError)
    -> Result<Value, QueryError>?

  /// The reply that shows the request's master key to be wrong, where a server would only ignore it.
  func refusal(ofMasterKeyIn request: SpecRequest) throws(QueryError) -> SpecReply?

  /// Generated data, changed into what it can hold.
  func fitted(_ data: DataSet) throws(QueryError) -> DataSet

  /// Fails if no later case could run after `breakdown`, because a server no longer answers.
  func requireRecovery(from breakdown: QueryError) throws(QueryError)
}

extension SpecTarget {
  package var hasServer: Bool { false }

  package func reply(to request: SpecRequest, over data: DataSet, keys: Document)
    -> Result<SpecReply, QueryError>
  {
    .failure(QueryError(.unsupported, "the \(name) answers no requests"))
  }

  package func serverAnswer(toFind arguments: Document, over data: DataSet) -> Result<Value, QueryError>? {
    nil
  }

  package func refusal(ofMasterKeyIn request: SpecRequest) -> SpecReply? { nil }

  package func fitted(_ data: DataSet) -> DataSet { data }

  package func requireRecovery(from breakdown: QueryError) {}
}

extension [any SpecTarget] {
  /// Does `work` for each case, and hands on the results in order. An HTTP server gets several at a time.
  func forEachResult<Output: Sendable>(
    for cases: [SpecCase], work: @escaping @Sendable (SpecCase, [any SpecTarget]) -> Output,
    consume: (SpecCase, Output) throws -> Void
  ) throws {
    guard count == 1, let server = first as? ServerTarget else {
      for specCase in cases { try consume(specCase, work(specCase, self)) }
      return
    }
    try cases.forEachOverlapping(
      width: server.concurrency, work: { work($0, [server]) }, cancel: server.cancel, consume: consume)
  }
}

/// What a target is asked about one query, as in the batch protocol.
package struct Question {
  package enum Operation: Equatable, Sendable {
    case translate(Dialect)
    case find, ids, count
  }

  let operation: Operation
  let query: Document
  var collection: String?
  var policy: Document?

  package init(_ operation: Operation, query: Document, collection: String? = nil, policy: Document? = nil) {
    self.operation = operation
    self.query = query
    self.collection = collection
    self.policy = policy
  }
}

package struct Answer {
  /// The object under the dialect's key, the list of documents or ids, or the count.
  package var result: Result<Value, QueryError>
  var warnings: [QueryWarning.Code] = []
  var isFromServer = false
}
