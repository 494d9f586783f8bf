extension Query {
  /// Reads a Parse or Kinvey REST request, from its whole URL, its query string alone, or its HTTP request line.
  ///
  /// The parameters or the path tell the dialect. To fix it, or to give Parse a schema or other rules, use
  /// ``ParseQuery/init(url:)`` or ``KinveyQuery/init(url:)``. A path that ends in an id selects that object.
  /// The class or collection in the path is not kept. Parse's is read by the rules ``ParseQuery/Rules/server``.
  ///
  /// - Throws: `syntax`, `invalid-query` for an unknown or repeated parameter, and whatever the reader throws.
  public init(url: String) throws(QueryError) { try self.init(document: Self.document(url: url)) }

  /// The query document that a REST request stands for.
  package static func document(url: String) throws(QueryError) -> Document {
    let request = try QueryString(url)
    return try request.isParse()
      ? ["parse": .document(request.parseDocument())] : ["kinvey": .document(request.kinveyDocument())]
  }

  /// The class or collection that the path of a REST request names, if it has one.
  package static func collection(inURL url: String) throws(QueryError) -> String? {
    RESTResource(path: try QueryString(url).path).flatMap { $0.collection.isEmpty ? nil : $0.collection }
  }

  /// Returns the percent-encoded query string of a REST request, without the `?`.
  ///
  /// A Parse URL always has a limit, since a server would otherwise stop at 100 results.
  ///
  /// - Throws: `unsupported` if the dialect cannot say it exactly, and for MongoDB, which has no REST form.
  public func url(in dialect: Dialect) throws(QueryError) -> String {
    switch dialect.kind {
    case .mongo: throw QueryError(.unsupported, "MongoDB has no URL form", hint: "choose parse or kinvey")
    case .parse:
      let parse = try ParseQuery(self)
      if let pointer = parse.schema.keys.first {
        throw .inexpressible(
          "that \(pointer.quoted) is a pointer field", in: "A Parse URL",
          hint: "compare it with a Pointer, or write a query document, which has a schema")
      }
      return try parse.queryString()
    case .kinvey:
      var kinvey = try KinveyQuery(self, prefersPredicate: false)
      let (filter, fields) = (kinvey.query.take() ?? Document(), kinvey.fields)
      if let odd = fields.first(where: { $0.commaSeparatedItems != [$0] }) {
        throw .inexpressible("the field name \(odd.quoted) between commas", in: "A Kinvey URL")
      }
      var parameters = Document([("query", .document(filter))] + kinvey.document.map { ($0.key, $0.value) })
      if !fields.isEmpty { parameters["fields"] = .string(fields.joined(separator: ",")) }
      return try QueryString.text(of: parameters)
    }
  }
}

extension ParseQuery {
  /// Reads a Parse REST request, from its whole URL or its query string alone.
  ///
  /// - Throws: `syntax`, `invalid-query` for an unknown or repeated parameter, or `unsupported` for `include`.
  public init(url: String) throws(QueryError) { try self.init(document: QueryString(url).parseDocument()) }

  /// Returns the path and query string that ask a gateway or a server for this: `/classes/Cafe?where=…`.
  ///
  /// It always has a limit, since a server would otherwise stop at 100 results. The server applies its own rules.
  ///
  /// - Throws: `invalid-query` if there is no ``className``.
  public func path() throws(QueryError) -> String {
    guard let className else {
      throw QueryError(.invalidQuery, "a request needs a class", hint: "start with ParseQuery(className:)")
    }
    return "/classes/\(QueryString.encoded(className.utf8))?\(try queryString())"
  }

  fileprivate func queryString() throws(QueryError) -> String {
    var limited = self
    limited.limit = limit ?? ParseParameters.noLimit
    return try QueryString.text(of: limited.requestParameters)
  }
}

extension KinveyQuery {
  /// Reads a Kinvey REST request, from its whole URL or its query string alone.
  ///
  /// - Throws: `syntax`, `invalid-query` for an unknown or repeated parameter, or `unsupported` for `resolve`.
  public init(url: String) throws(QueryError) { try self.init(document: QueryString(url).kinveyDocument()) }
}

extension QueryString {
  private static let parseNames = ["where", "order", "keys", "excludeKeys", "count", "include", "includeAll"]
  private static let kinveyNames = ["query", "sort", "fields"]

  fileprivate func isParse() throws(QueryError) -> Bool {
    let parse = parameters.first { Self.parseNames.contains($0.name) }
    let kinvey = parameters.first { Self.kinveyNames.contains($0.name) }
    if let parse, let kinvey {
      throw QueryError(.invalidQuery, "the URL mixes Parse's '\(parse.name)' with Kinvey's '\(kinvey.name)'")
    }
    if parse != nil || kinvey != nil { return parse != nil }
    if let resource = RESTResource(path: path) { return resource.dialect == .parse }
    // A server may have routes of its own, but these are Parse's and Kinvey's others.
    if parameters.isEmpty, path.count > 1, ["parse", "user", "blob", "rpc"].contains(path[0]) {
      throw QueryError(
        .invalidQuery, "the URL has no query, and its path names no collection",
        hint: "write /classes/NAME for Parse, or /appdata/APP/NAME for Kinvey")
    }
    if let stray = parameters.first(where: { $0.name != "skip" && $0.name != "limit" })?.name {
      let known = ParseParameters.names + Self.kinveyNames
      throw QueryError(
        .invalidQuery, "unknown parameter \(stray.quoted) in the URL",
        hint: stray.didYouMean(among: known) ?? "the parameters are \(known.joined(separator: ", "))")
    }
    guard !parameters.contains(where: { $0.name == "limit" && Int($0.value) == 0 }) else {
      throw QueryError(
        .invalidQuery,
        "limit=0 is no documents to Parse and all of them to Kinvey, and the URL could be either",
        hint: "add where={} for Parse, or query={} for Kinvey")
    }
    return true
  }

  fileprivate func parseDocument() throws(QueryError) -> Document {
    var query = ParseParameters()
    for (name, text) in parameters { try query.set(name, to: ParseParameters.value(inAddress: text)) }
    if let id = try RESTResource(path: path)?.objectID() {
      query.where = Self.both(["objectId": .string(id)], query.where)
    }
    return try query.queryDocument()
  }

  fileprivate func kinveyDocument() throws(QueryError) -> Document {
    var document = try KinveyParameters.document(parameters)
    if let id = try RESTResource(path: path)?.objectID() {
      let forms = KinveyParameters.storedForms(ofID: id)
      let byID: Document = ["_id": forms.count == 1 ? forms[0] : ["$in": .array(forms)]]
      document["query"] = .document(Self.both(byID, document["query"]?.documentValue ?? Document()))
    }
    return document
  }

  private static func both(_ first: Document, _ second: Document) -> Document {
    second.isEmpty ? first : ["$and": [.document(first), .document(second)]]
  }
}
