import GeoQuery

extension ParseReading {
  /// `{"results": […]}`, with `count` if it is asked for.
  func findReply(in className: String, _ parameters: ParseParameters) throws -> [UInt8] {
    var results = try find(in: className, parameters, for: .find)
    if parameters.redirectClassNameForKey != nil {
      results.view.writer.extraFields = ["className": .string(results.view.parseClass.name)]
    }
    let includes = try select(in: &results, parameters)
    var reply = ReplyText(meter: meter)
    reply.json.append(literal: #"{"results":"#)
    try reply.appendList(results.objects) { results.view.write($0, to: &$1, including: includes) }
    if let count = results.count {
      reply.json.append(literal: #","count":"#)
      reply.json.append(decimal: Int64(count))
    }
    reply.json.append(UInt8(ascii: "}"))
    return try reply.finished()
  }

  /// The bare object. Callers who get their own user also get the token that they sent.
  func getReply(in className: String, _ parameters: ParseParameters, sessionToken: String?) throws -> [UInt8]
  {
    var results = try find(in: className, parameters, for: .get)
    guard let object = results.objects.first else { throw ParseFailure.notFound }
    if let sessionToken, results.view.isCaller(object) {
      results.view.writer.extraFields = ["sessionToken": .string(sessionToken)]
    }
    let includes = try select(in: &results, parameters)
    return try reply(with: object, in: results.view, including: includes)
  }

  /// The caller's own user or session, which they may read whatever its ACL and its class's permissions.
  func ownReply(in className: String, id: Value, adding extraFields: Document = Document()) throws -> [UInt8]
  {
    try requireNoTriggers(on: className)
    guard let parseClass = try parseClass(named: className), parseClass.closedReason(forMaster: false) == nil
    else {
      throw Declined("the permissions of \(className.quoted) are unknown")
    }
    if let reason = parseClass.misreading { throw Declined(reason) }
    guard
      let object = try objects(
        in: parseClass, matching: Query(whose: "_id", isAmong: [id]), atMost: 1, under: nil
      ).first
    else { throw ParseFailure.badToken }
    var view = view(of: parseClass, for: .master)
    try requireKnownForm(of: CollectionOfOne(object), in: view)
    view.writer.extraFields = extraFields
    return try reply(with: object, in: view, including: nil)
  }

  /// `{"results": [values]}`, without nulls.
  func distinctReply(of key: String, in className: String, _ parameters: ParseParameters) throws -> [UInt8] {
    try requireNoTriggers(on: className)
    let distinct = DistinctValues(of: try FieldPath(key))
    let type = try parseClass(named: className)?.schema.type(of: key.firstPart)
    if type?.isRelation != true {
      try forEachObject(in: className, parameters, selecting: key.firstPart) { object in
        try store.budget.memory?.grow(by: 2 * Value.document(object).byteCount)
        distinct.add(object)
      }
    }
    // Parse Server reads any other object among the values as one of the class.
    guard
      type?.isPointer == true
        || distinct.values.allSatisfy({ $0.documentValue.map { $0["__type"] == "Date" } ?? true }),
      !key.hasPrefix("_")
    else { throw Declined("Parse Server has an answer of its own to distinct objects and stored names") }
    // On its own, a timestamp needs its type.
    let isTimestamp = key == "createdAt" || key == "updatedAt"
    let values = distinct.values.filter { $0 != .null }.map {
      isTimestamp ? ["__type": "Date", "iso": $0] : $0
    }
    var reply = ReplyText(meter: meter)
    reply.json.append(literal: #"{"results":"#)
    try reply.appendList(values) { value, json in json.appendJavaScript(value) }
    reply.json.append(UInt8(ascii: "}"))
    return try reply.finished()
  }

  /// Narrows the results to their keys, and reads their includes.
  private func select(in results: inout Results, _ parameters: ParseParameters) throws -> IncludeTree? {
    let selection = KeySelection(parameters, schema: results.view.parseClass.schema)
    selection.apply(to: &results.view.writer)
    try requireKnownForm(of: results.objects, in: results.view)
    return try IncludeTree.fetch(for: results, in: selection, by: self)
  }

  private func reply(with object: Document, in view: ClassView, including includes: IncludeTree?) throws
    -> [UInt8]
  {
    var reply = ReplyText(meter: meter)
    view.write(object, to: &reply.json, including: includes)
    return try reply.finished()
  }
}
