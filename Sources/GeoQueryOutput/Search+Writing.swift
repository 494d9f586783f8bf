import GeoQuery
import GeoQueryFiles

extension QueryRequest {
  /// The request for what `options` must know of each result.
  package func forWriting(_ options: OutputOptions) -> QueryRequest {
    var request = self
    request.measuresDistance = options.distanceField != nil
    request.locatesResults = options.format.needsLocation
    return request
  }
}

extension Search {
  /// Runs a search of a request ``QueryRequest/forWriting(_:)``, writes its results and flushes.
  ///
  /// - Parameter surroundings: The files that are searched. A map reads them again for its grey dots, and Parse's form for types.
  /// - Throws: `QueryError` or `OutputError`. The results that came before a failure are written too.
  package func write(to output: Output, options: OutputOptions, surroundings: [DataFile] = []) throws
    -> QueryReply
  {
    var writer = try writer(to: output, options: options, surroundings: surroundings)
    var locator = ResultLocator(mayGuess: !surroundings.contains(where: \.holdsParseObjects))
    do {
      let reply = try reply(forEach: { match in
        var document = match.document
        if let name = options.distanceField, let distance = match.distance {
          document[name] = .double((distance.value(in: .meters) * 1000).rounded() / 1000)
        }
        try writer.write(document, location: match.location.flatMap { locator.location(of: $0) })
      })
      try writer.finish()
      try output.flush()
      return reply
    } catch {
      try? output.flush()
      throw error
    }
  }

  private func writer(to output: Output, options: OutputOptions, surroundings: [DataFile]) throws(QueryError)
    -> any ResultWriter
  {
    switch options.format {
    case .jsonl: return JSONLinesWriter(output: output)
    case .json: return JSONArrayWriter(output: output)
    case .geojson: return GeoJSONWriter(output: output)
    case .csv: return CSVWriter(output: output, guardsFormulas: !options.keepsTextExact)
    case .parse:
      var (schema, types) = (options.parseSchema, FieldTypes())
      for file in surroundings where file.holdsParseObjects { types.merge(try file.parseTypes(ofAll: true)) }
      schema.declare(stated: types.stated.filter { (try? FieldPath($0.key)).map(query.hides) != true })
      return ParseResultsWriter(output: output, schema: schema, fileURLPrefix: types.fileURLPrefix)
    case .table:
      return TableWriter(output: output, width: options.terminalWidth, keeping: options.distanceField)
    case .svg:
      if locationField.map(query.hides) ?? (!surroundings.isEmpty && query.policy?.hidesFields == true) {
        throw QueryError(
          .forbidden, "a map needs a location, and no allowed field holds one (policy rule 'fields')")
      }
      var located: [(DataFile, FieldPath)] = []
      // A policy may hide the other documents, or where they are.
      for file in surroundings where !query.isRestricted {
        let search = try rebound(to: file)
        if let field = search.locationField { located.append((try file.read(as: search.schema), field)) }
      }
      return MapWriter(output: output, query: query, surroundings: located, basemap: options.basemap)
    }
  }
}

/// Where neither the query nor the data names the location's field, the first result that has one does.
private struct ResultLocator {
  /// False where the data states its types, which a result no longer shows.
  private let mayGuess: Bool
  private var known: (field: FieldPath, path: CompiledPath)?

  init(mayGuess: Bool) { self.mayGuess = mayGuess }

  mutating func location(of result: ResultLocation) -> LocatedResult? {
    if let field = result.field ?? (known == nil && mayGuess ? Self.likeliestField(in: result.source) : nil),
      field != known?.field
    {
      known = (field, CompiledPath(field))
    }
    return known.map { LocatedResult(field: $0.field, path: $0.path, source: result.source) }
  }

  private static func likeliestField(in document: Document) -> FieldPath? {
    try? LocalCollection([document], schema: CollectionSchema()).schema(for: SchemaRequest(location: .ifAny))
      .location
  }
}

extension OutputFormat {
  package var needsLocation: Bool { self == .geojson || self == .svg }
}
