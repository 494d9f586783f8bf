/// A location that a reader makes from a document's other fields.
struct MadeLocation: Sendable {
  let field: String
  /// Adds it to a document that lacks the field and has its sources.
  let add: @Sendable (Document) -> Document

  func removed(from document: Document) -> Document {
    var bare = document
    bare[field] = nil
    return bare
  }

  /// `nil` if the other fields make no location.
  func remade(in document: Document) -> Document? {
    let located = add(removed(from: document))
    return located[field] == nil ? nil : located
  }

  /// The document whose model has moved or removed a location that `stored` made from fields that the model lacks.
  ///
  /// Those follow it if they are two numbers, and are dropped otherwise, so that no record names two places.
  func following(_ document: Document, from stored: Document, known: Document) -> Document {
    if let point = document[field]?.pair,
      let moved = Value.document(document).moved(to: point)?.documentValue,
      isSource(in: moved), known.keys.allSatisfy({ moved[$0] == document[$0] })
    {
      return moved
    }
    var result = document
    for key in stored.keys where key != field && known[key] as Value? == nil {
      var without = stored
      without[key] = nil
      if !isSource(in: without) { result[key] = nil }
    }
    return result
  }

  /// Whether the document's location is the one that its other fields make.
  func isSource(in document: Document) -> Bool { remade(in: document)?[field] == document[field] }
}
