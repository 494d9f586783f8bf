import GeoQuery

extension StatementWriter {
  /// A column as text that ``Document/init(row:of:)`` reads.
  func readable(_ output: Output) throws -> SQL {
    let value = value(of: output.column)
    return switch output.column.type {
    case .geography: "ST_AsGeoJSON(\(value), 25)"
    case .double where output.column.storage != .numeric: value
    default: try output.part ?? json(of: output.column)
    }
  }
}

extension Document {
  /// The columns' fields come first. Each hides what the jsonb document may have at its path.
  init(row: [String?], of outputs: [StatementWriter.Output]) throws(QueryError) {
    self.init()
    for (text, output) in zip(row, outputs) {
      do throws(QueryError) {
        guard let value = try text.map({ text throws(QueryError) in try Value(text, in: output.column) })
        else { continue }
        if let path = output.path {
          merge(path.parts.reversed().reduce(value) { [$1: $0] }.documentValue ?? [:])
        } else if let fields = value.documentValue {
          merge(outputs.compactMap(\.path).reduce(fields) { $0.removing($1.parts[...]) })
        } else {
          throw QueryError(.invalidData, "a document is an object, not \(value.typeDescription)")
        }
      } catch {
        throw error.recoded(as: .invalidData).at("the column \(output.column.name.quoted)")
      }
    }
  }

  private mutating func merge(_ other: Document) {
    guard !isEmpty else {
      self = other
      return
    }
    for (key, value) in other {
      guard var own = self[key]?.documentValue else {
        append(key, value)
        continue
      }
      own.merge(value.documentValue ?? [:])
      self[key] = .document(own)
    }
  }

  private func removing(_ path: ArraySlice<String>) -> Document {
    guard let key = path.first, let value = self[key] else { return self }
    var rest = self
    rest[key] = path.count == 1 ? nil : value.documentValue.map { .document($0.removing(path.dropFirst())) }
    return rest
  }
}

extension Value {
  fileprivate init(_ text: String, in column: PostgresTable.Column) throws(QueryError) {
    switch column.type {
    case .double where column.storage != .numeric: self = .double(Double(text) ?? .nan)
    case .geographyPoint:
      self = .array(try Value(json: text).arrayValue?.compactMap(\.doubleValue).map(Value.double) ?? [])
    case .jsonb:
      try Self.requireBareNumbers(inJSONB: text)
      fallthrough
    default: self = try Value(json: text)
    }
  }

  /// No index could find a wrapped number by its value, so no statement looks for one.
  static func requireBareNumbers(inJSONB text: String) throws(QueryError) {
    guard text.contains(#"{"$number"#),
      let key = text.replacing(#""$date": {"$numberLong""#, with: "")
        .firstMatch(of: /\{("\$number(?:Int|Long|Decimal)"|"\$numberDouble"(?=: "-?\d))/)?.1
    else { return }
    throw QueryError(
      .invalidData, "jsonb holds a number as \(key), which no comparison sees",
      hint: "store it as a JSON number")
  }
}
