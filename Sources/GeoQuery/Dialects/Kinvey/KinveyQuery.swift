/// A query as Kinvey's SDK or its REST API spells it.
///
///     let area = try Circle(center: here, radius: .kilometers(7))
///     let query = try Query(KinveyQuery(format: "_geoloc = %@ AND stars >= %d", area, 4))
///
/// It holds what was written. ``Query/init(_:)-(KinveyQuery)`` reads and checks it.
public struct KinveyQuery: Hashable, Sendable {
  /// The predicate, in the syntax of `NSPredicate`.
  public var format: String?
  /// What the specifiers of ``format`` take, from left to right.
  public var arguments: [Value] = []
  /// The values of each `$NAME` in ``format``.
  public var variables = Document()
  /// The REST form, in place of ``format``: a MongoDB filter in which dates are strings, and the bounds of
  /// `$nearSphere` on a pair are miles.
  public var query: Document?
  /// Keys with 1 for ascending or -1 for descending, in order of precedence.
  public var sort = Document()
  /// How many results to skip.
  public var skip = 0
  /// The most results to return. As in MongoDB, 0 is no limit.
  public var limit = 0
  /// The fields to return beside `_id`. With none, whole documents are returned.
  public var fields: [String] = []

  /// Creates a query that every document matches.
  public init() {}

  /// Creates a query from a predicate. An argument is always data: it never becomes syntax or an operator.
  public init(
    format: String, _ arguments: any KinveyArgument..., variables: [String: any KinveyArgument] = [:]
  ) {
    self.init(format: format, arguments: arguments, variables: variables)
  }

  /// Creates a query from a predicate, a list of arguments and the values of its `$NAME` variables.
  public init(
    format: String, arguments: [any KinveyArgument], variables: [String: any KinveyArgument] = [:]
  ) {
    self.format = format
    self.arguments = arguments.map(\.kinveyArgument)
    guard !variables.isEmpty else { return }
    self.variables = Document(variables.sorted { $0.key < $1.key }.map { ($0.key, $0.value.kinveyArgument) })
  }

  /// Creates a query from the `query` parameter of a REST request.
  public init(query: Document) { self.query = query }

  /// Reads the object under `kinvey` in a query document. Nulls are ignored.
  ///
  /// - Throws: `invalid-query` for an unknown key or a value of the wrong type.
  public init(document: Document) throws(QueryError) {
    try document.withPacked { packed throws(QueryError) in
      for (key, value) in packed.fields where value.kind != .null {
        let parameter = Parameter(key, value, in: document)
        switch key {
        case "format": format = try parameter.text()
        case "args": arguments = try parameter.list()
        case "variables": variables = try parameter.document()
        case "query": query = try parameter.document()
        case "sort": sort = try parameter.document()
        case "skip": skip = try parameter.wholeNumber()
        case "limit": limit = try parameter.wholeNumber()
        case "fields": fields = try parameter.names()
        default:
          let known = ["format", "args", "variables", "query", "sort", "skip", "limit", "fields"]
          throw parameter.unknown(in: "Kinvey", known: known)
        }
      }
    }
  }

  /// The object under `kinvey` in a query document, without keys at their defaults.
  public var document: Document {
    var document = Document()
    if let format { document.append("format", .string(format)) }
    if !arguments.isEmpty { document.append("args", .array(arguments)) }
    if !variables.isEmpty { document.append("variables", .document(variables)) }
    if let query, !query.isEmpty { document.append("query", .document(query)) }
    if !sort.isEmpty { document.append("sort", .document(sort)) }
    if skip != 0 { document.append("skip", Value(skip)) }
    if limit != 0 { document.append("limit", Value(limit)) }
    if !fields.isEmpty { document.append("fields", .array(fields.map(Value.string))) }
    return document
  }

  /// ``document`` as Extended JSON on one line.
  public var json: String { document.json }
}

extension KinveyQuery {
  /// How many arguments a predicate takes, or `nil` if it cannot be read.
  package static func argumentCount(of format: String) -> Int? {
    format.withBytes { text in
      var (lexer, count) = (KinveyLexer(text), 0)
      while let kind = (try? lexer.next())?.kind {
        if kind == .end { return count }
        if case .specifier = kind { count += 1 }
      }
      return nil
    }
  }

  /// The area that an argument spells.
  package static func area(in argument: Value) throws(QueryError) -> GeoShape {
    guard case .area(let shape) = try KinveyConstant(argument) else {
      throw QueryError(.invalidGeometry, "this has no area for a location to lie in", hint: "give a polygon")
    }
    return shape
  }
}
