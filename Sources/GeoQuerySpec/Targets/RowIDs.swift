import GeoQuery

/// A database insists on an `_id`, so a document without one has `{_id: {geoqueryRow: 7}}` while it is there.
private let rowKey = "geoqueryRow"

extension DataSet.Collection {
  var documentsWithRowIDs: [Document] {
    documents.enumerated().map { offset, document in
      guard document["_id"] == nil else { return document }
      return Document([("_id", [rowKey: Value(offset + 1)])] + document.map { ($0.key, $0.value) })
    }
  }
}

extension Document {
  /// The result as it would be had its database not needed an `_id`.
  var withoutRowID: Document {
    guard self["_id"]?.documentValue?[rowKey] != nil else { return self }
    return Document(filter { $0.key != "_id" }.map { ($0.key, $0.value) })
  }
}

extension Answer {
  /// The answer as it would be had the database not needed an `_id`. An id is then `id`, else the row's number.
  func withoutRowIDs(for question: Question, over data: DataSet) -> Answer {
    guard case .success(.array(let items)) = result else { return self }
    let documents = data.documents(in: question.collection)
    let restored = items.map { item in
      guard question.operation == .ids else {
        return item.documentValue.map { .document($0.withoutRowID) } ?? item
      }
      guard let row = item.documentValue?[rowKey]?.intValue, documents.indices.contains(row - 1) else {
        return item
      }
      return documents[row - 1]["id"] ?? Value(row)
    }
    return Answer(result: .success(.array(restored)), warnings: warnings, isFromServer: isFromServer)
  }
}
