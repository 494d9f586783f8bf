extension ModelCollection {
  /// The document for `model`. It keeps what the old model's document has beyond that model. A location that was made
  /// from other fields follows them, unless the model has moved it, when they follow it.
  func document(for model: Model, replacing old: (row: Int, model: Model)?) throws(QueryError) -> Document {
    guard decode != nil else { return try Document(encoding: model) }
    var stored = old.map { storedDocument(atRow: $0.row) } ?? [:]
    let (before, after) = try encoded(old?.model, model, like: stored)
    guard let made = madeLocation else { return try stored.changed(from: before, to: after) }

    let isMade = stored[made.field] != nil && made.isSource(in: stored)
    if isMade, before[made.field] == nil { stored = made.removed(from: stored) }
    var document = try stored.changed(from: before, to: after)
    if isMade, let location = before[made.field] {
      document =
        location == after[made.field]
        ? made.remade(in: document) ?? document : made.following(document, from: stored, known: after)
    }
    if document[made.field] == nil { document = made.add(document) }
    if made.isSource(in: document), let point = document[made.field]?.pair { _ = try Coordinate(point) }
    return document
  }

  /// Two states of a model, in the forms that `stored` has, or else the first document that has the field.
  private func encoded(_ old: Model?, _ new: Model, like stored: Document) throws(QueryError) -> (
    Document, Document
  ) {
    var (before, forms) = (Document(), stored)
    if let old { before = try Document(encoding: old) }
    let after = try Document(encoding: new)
    for key in after.keys where stored[key] ?? .null == .null || stored[key] == [] {
      forms[key] = (try? FieldPath(key)).flatMap(firstDocuments.firstValue(at:))
    }
    let formed = after.inForms(of: forms)
    // A form is taken only if the model comes back from it as it is.
    guard formed != after, let decode, (try? Document(encoding: decode(formed))) == after else {
      return (before, after)
    }
    return (before.inForms(of: forms), formed)
  }
}
