/// Parse's JSON for a query, however it is wrapped: a bare `where`, a request's parameters, an SDK's whole body, or a
/// LiveQuery subscription.
package struct ParseMessage: Sendable {
  /// The query document.
  package let document: Document
  /// The class that the message names.
  package let className: String?

  /// - Throws: `unsupported` for a body that would write, or what reading its parameters throws.
  package init(_ json: Document) throws(QueryError) {
    if let method = json["_method"], method != "GET" {
      throw QueryError(.unsupported, "the request's _method is \(method.json.abbreviated), so it is no query")
    }
    let subscription =
      json["op"] == "subscribe" || json["op"] == "update" ? json["query"]?.documentValue : nil
    if subscription == nil, json["requestId"] != nil, let op = json["op"]?.stringValue {
      throw QueryError(.invalidQuery, "LiveQuery's message \(op.quoted) has no query")
    }
    guard subscription != nil || Self.holdsParameters(json) else {
      (document, className) = (["parse": ["where": .document(json)]], nil)
      return
    }
    let body = subscription ?? json
    var names = Set<String>()
    if let repeated = body.keys.first(where: { !names.insert($0).inserted }) {
      throw QueryError(.invalidQuery, "the request gives \(repeated.quoted) twice")
    }
    var parameters = ParseParameters()
    // The keys that start with _ carry credentials and labels.
    for (name, value) in body where !name.hasPrefix("_") && name != "className" {
      // A subscription's `watch` chooses which updates are told, and `fields` is its older name for `keys`.
      if subscription != nil, name == "watch" { continue }
      try parameters.set(subscription != nil && name == "fields" ? "keys" : name, to: value)
    }
    (document, className) = (
      ["parse": .document(try parameters.queryDocument())], body["className"]?.stringValue
    )
  }

  /// A class may have a field called `where` or `limit`. But no constraint on it is an object of fields, and few
  /// queries test only fields with such names.
  private static func holdsParameters(_ json: Document) -> Bool {
    if json["_method"] != nil { return true }
    guard let constraints = json["where"] else {
      return json.count > 1
        && json.keys.allSatisfy((ParseParameters.names + ["include", "className"]).contains)
    }
    if constraints.stringValue?.hasPrefix("{") == true { return true }
    guard let keys = (try? ParseParameters.constraints(constraints))?.keys, constraints != .null,
      constraints != ""
    else {
      return false
    }
    return keys.allSatisfy {
      $0 != "__type" && (!$0.hasPrefix("$") || ["$or", "$and", "$nor", "$relatedTo"].contains($0))
    }
  }
}
