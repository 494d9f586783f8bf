/// Makes the locations that a file's documents get only when a query needs them. It uses nothing that `policy` hides.
package protocol LocationDeriver: DocumentDeriver {
  /// The field of the location that the documents would be searched by, if it is one that is made here.
  func locationField(under policy: Policy?) throws(QueryError) -> FieldPath?

  /// The location that `field` stands for. `isLacking` says whether none of the `visible` documents has the field.
  func location(
    meantBy field: FieldPath, among visible: [FilterNode], under policy: Policy?,
    isLacking: () throws(QueryError) -> Bool
  ) throws(QueryError) -> FieldPath?

  /// What must change in the documents for `fields` to hold their locations, if anything must.
  func change(for fields: [FieldPath], under policy: Policy?) throws(QueryError) -> DocumentChange?
}

/// A way to turn a file's documents into those that a query is to see.
package struct DocumentChange: Sendable {
  /// Equal for changes that do the same.
  package let name: [String]
  package let apply: @Sendable (ArraySlice<Document>) throws(QueryError) -> [Document]

  package init(
    name: [String], apply: @escaping @Sendable (ArraySlice<Document>) throws(QueryError) -> [Document]
  ) {
    self.name = name
    self.apply = apply
  }
}
