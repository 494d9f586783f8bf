import GeoQuery

// Tests of typed columns, in forms that their indexes serve. Any other test sees the column as jsonb.
extension StatementWriter {
  func test(_ condition: Filter.Condition, of column: PostgresTable.Column) throws -> SQL {
    switch condition {
    case .exists: return "\(value(of: column)) IS NOT NULL"
    case .compare(.equal, let operand): return try equals(oneOf: [operand], column)
    case .oneOf(let operands): return try equals(oneOf: operands, column)
    case .compare(let comparison, let operand) where column.type.isScalar:
      return try compare(column, comparison, operand)
    case .text, .pattern:
      guard column.type == .text else { break }
      let test = try TextTest(condition)
      if test.usesIndex { suggest("btree", on: column, " COLLATE \"C\"") }
      return test.condition(on: "\(value(of: column)) COLLATE \"C\"")
    default: break
    }
    return try test(condition, in: JSONPlace(json(of: column)))
  }

  /// The column's value as a jsonb document would hold it.
  func json(of column: PostgresTable.Column) throws -> SQL {
    let value = value(of: column)
    switch column.type {
    case .jsonb: return value
    case .text, .integer, .boolean, .textArray: return "to_jsonb(\(value))"
    case .double:
      return """
        CASE WHEN \(value) - \(value) <> 0 THEN jsonb_build_object('$numberDouble', \(value)::text) \
        ELSE to_jsonb(\(value)) END
        """
    case .timestamp:
      return """
        CASE WHEN \(value) IS NOT NULL THEN jsonb_build_object('$date', jsonb_build_object('$numberLong', \
        floor(extract(epoch FROM \(value)) * 1000)::text)) END
        """
    case .geographyPoint: return "(ST_AsGeoJSON(\(value), 25)::jsonb -> 'coordinates')"
    case .geography: throw QueryError.spellingOfLocation(in: column)
    }
  }

  private func equals(oneOf operands: [Value], _ column: PostgresTable.Column) throws -> SQL {
    let (value, type) = (value(of: column), column.type)
    var (tests, texts, others) = ([SQL](), [String](), [Value]())
    for operand in operands {
      if operand == .null, type != .textArray {
        tests.append("\(value) IS NULL")
      } else if type == .textArray, let text = operand.stringValue {
        texts.append(text)
      } else if type == .geographyPoint, operand.documentValue != nil {
        throw QueryError.spellingOfLocation(in: column)
      } else if !type.isScalar {
        others.append(operand)
      } else if type == .timestamp {
        tests.append(.all(try [.greaterOrEqual, .lessOrEqual].map { try compare(column, $0, operand) }))
      } else if let (below, above) = try column.neighbours(of: operand), let below, below == above {
        texts.append(below)
      }
    }
    if column.storage == .uuid {
      let ids = texts.filter {
        $0.wholeMatch(of: /[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}/.matchingSemantics(.unicodeScalar))
          != nil
      }
      tests.append("\(self.value(of: .init(column.name, type))) = ANY(\(ids, asArrayOf: "uuid"))")
    } else if !texts.isEmpty {
      suggest(type == .textArray ? "gin" : "btree", on: column)
      tests.append(
        type == .textArray
          ? "\(value) && \(texts, asArrayOf: "text")"
          : texts.count == 1
            ? "\(value) = \(texts[0], as: column.operandType)"
            : "\(value) = ANY(\(texts, asArrayOf: column.operandType))")
    }
    if !others.isEmpty { tests.append(try test(.oneOf(others), in: JSONPlace(json(of: column)))) }
    return .any(tests)
  }

  private func compare(_ column: PostgresTable.Column, _ comparison: Comparison, _ operand: Value) throws
    -> SQL
  {
    let isStrict = comparison == .less || comparison == .greater
    guard operand != .null, operand.doubleValue?.isNaN != true else {
      return isStrict ? "FALSE" : try equals(oneOf: [operand], column)
    }
    let (value, type) = (value(of: column), column.type)
    guard operand != .minKey, operand != .maxKey else {
      return try test(.compare(comparison, operand), in: JSONPlace(value))
    }
    guard var (below, above) = try column.neighbours(of: operand) else { return "FALSE" }
    var sign = comparison
    let isUpperBound = comparison == .less || comparison == .lessOrEqual
    if case .date(let time) = operand, comparison == .lessOrEqual || comparison == .greater {
      // The column has microseconds, which count as the millisecond that they are in.
      (below, above) = try column.neighbours(of: .date(milliseconds: time + 1)) ?? (nil, nil)
      sign = isUpperBound ? .less : .greaterOrEqual
    } else if below != above {
      sign = isUpperBound ? .lessOrEqual : .greaterOrEqual
    }
    guard let bound = isUpperBound ? below : above else { return "FALSE" }
    let collation: SQL = type == .text ? " COLLATE \"C\"" : ""
    suggest("btree", on: column, collation)
    // To PostgreSQL, NaN is the greatest number.
    return .all([
      "\(value)\(collation) \(sign.sql) \(bound, as: column.operandType)",
      type == .double && !isUpperBound ? "\(value) <> 'NaN'" : "TRUE",
    ])
  }
}

extension PostgresTable.ColumnType {
  var isScalar: Bool { [.text, .integer, .double, .boolean, .timestamp].contains(self) }
}

extension PostgresTable.Column {
  /// The type's nearest values at or below, and at or above an operand. `nil` if it does not compare with those.
  fileprivate func neighbours(of operand: Value) throws -> (below: String?, above: String?)? {
    func exactly(_ text: String) -> (String?, String?) { (text, text) }
    switch (type, operand) {
    case (.text, .string(let text)): return exactly(text)
    case (.boolean, .bool(let flag)): return exactly(String(flag))
    case (.timestamp, .date(let time)):
      guard let text = Value.timestampText(time) else {
        throw QueryError.notInPostgres("a date outside the years 1 to 9999")
      }
      return exactly(text)
    case (.integer, .decimal), (.double, .decimal): return exactly(try operand.jsonbText)
    case (.integer, .int32), (.integer, .int64), (.double, .int32): return exactly(try operand.jsonbText)
    case (.double, .int64) where storage == .numeric: return exactly(try operand.jsonbText)
    case (.integer, .double(let number)):
      return (
        (Int64(exactly: number.rounded(.down)) ?? (number > 0 ? .max : nil)).map(String.init),
        (Int64(exactly: number.rounded(.up)) ?? (number < 0 ? .min : nil)).map(String.init)
      )
    case (.double, .double(let number)): return exactly(number.inputText)
    case (.double, .int64(let number)):
      let (nearest, error) = (Double(number), Int128(Double(number)) - Int128(number))
      return (
        (error > 0 ? nearest.nextDown : nearest).inputText, (error < 0 ? nearest.nextUp : nearest).inputText
      )
    default: return nil
    }
  }
}

extension Comparison {
  var sql: SQL {
    switch self {
    case .equal: "="
    case .notEqual: "<>"
    case .less: "<"
    case .lessOrEqual: "<="
    case .greater: ">"
    case .greaterOrEqual: ">="
    }
  }
}

extension QueryError {
  static func spellingOfLocation(in column: PostgresTable.Column) -> QueryError {
    .notInPostgres(
      "a test of the GeoJSON in the column \(column.name.jsonText)",
      hint: "test it with near or a shape; a geography(point) also equals [longitude, latitude]")
  }
}
