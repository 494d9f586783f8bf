import GeoQuery

/// One case of a spec: a query or an HTTP request, the data that it runs on, and the expected result.
///
/// It can be an argument of a parameterised test, which then shows the file and the name.
public struct SpecCase: Sendable, Identifiable, CustomStringConvertible {
  enum Form {
    case query(QueryCase)
    case request(RequestCase)
  }

  /// What the case shows.
  public let name: String
  /// The spec file, as it was named when it was loaded.
  public let path: String
  /// The line of the file on which the case starts, from 1.
  public let line: Int
  /// The title of its spec.
  let specName: String
  /// Its place among the cases of the file.
  let position: Int
  var form: Form

  /// Differs for any two cases that were loaded together.
  public var id: String { "\(path)#\(position)" }

  /// The file with its folder, and the name: `mongo/near.yaml: nearest first`.
  public var description: String { "\(path.split(separator: "/").suffix(2).joined(separator: "/")): \(name)" }

  var place: String { "\(path):\(line)" }

  var data: DataSet {
    switch form {
    case .query(let query): query.data
    case .request(let request): request.data
    }
  }
}

/// A query document, and the keys under its `expect`.
struct QueryCase: Sendable {
  let query: Document
  let collection: String?
  let policy: Document?
  /// The dialect whose refusal an expected error may be.
  let target: Dialect
  let data: DataSet
  /// The warnings that only the YAML text can show, which no target sees.
  let notationWarnings: [QueryWarning.Code]
  var expectation: Expectation

  func question(_ operation: Question.Operation) -> Question {
    Question(operation, query: query, collection: collection, policy: policy)
  }
}

struct Expectation: Sendable {
  var translations: [(dialect: Dialect, value: Value)] = []
  var results: [(kind: ResultKind, value: Value)] = []
  var warnings: [QueryWarning.Code]?
  /// Whether `warnings` lists all of them, as in format 2.
  var hasAllWarnings = false
  var error: QueryError.Code?

  /// What `part` leaves unchecked.
  func subtracting(_ part: Expectation) -> Expectation {
    var rest = self
    rest.translations.removeAll { mine in part.translations.contains { $0.dialect == mine.dialect } }
    rest.results.removeAll { mine in part.results.contains { $0.kind == mine.kind } }
    if part.warnings != nil { rest.warnings = nil }
    if part.error != nil { rest.error = nil }
    return rest
  }

  var isEmpty: Bool { translations.isEmpty && results.isEmpty && warnings == nil && error == nil }
}

/// The expectations that running a query answers, and that `spec record` writes.
enum ResultKind: String, CaseIterable, Sendable {
  case ids, order, count, documents, distances

  var operation: Question.Operation {
    switch self {
    case .ids, .order: .ids
    case .count: .count
    case .documents, .distances: .find
    }
  }
}

/// A request and its reply. Their texts may hold `${NAME}`.
struct RequestCase: Sendable {
  let request: SpecRequest
  /// `nil` until a reply has been recorded.
  let expected: ExpectedReply?
  let data: DataSet

  /// Everything in which a variable may stand.
  var texts: [Value] {
    [.document(request.document), .document(data.keys), expected?.body ?? .null, expected?.code ?? .null]
  }
}

/// The keys under a request's `expect`. One that is absent is not checked.
struct ExpectedReply: Sendable {
  var status: Int?
  var code: Value?
  var body: Value?
  var anyOrder = false

  var document: Document {
    var document = Document()
    document["status"] = status.map { Value($0) }
    document["code"] = code
    document["anyOrder"] = anyOrder ? true : nil
    document["body"] = body
    return document
  }

  func expanding(_ variables: Variables) -> ExpectedReply {
    ExpectedReply(
      status: status, code: code.map(variables.expanding), body: body.map(variables.expanding),
      anyOrder: anyOrder)
  }
}
