import GeoQuery

/// Seeded data sets, and query documents aimed at them. It favours edge cases: poles, the antimeridian, holes,
/// outlines, every stored form of location, arrays, null and missing, mixed types and accents.
///
///     var generator = QueryGenerator(seed: 1)
///     let collection = LocalCollection(generator.data.documents)
///     let query = try Query(document: generator.nextQuery())  // A few are invalid on purpose.
///
/// A generator is cheap, so make one for each data set.
package struct QueryGenerator {
  /// Between 12 and 36 documents, whose `_id`s count from 1.
  package internal(set) var data: DataSet
  private let world: World

  package init(seed: UInt64) {
    world = World(SeededRandom(seed: seed))
    data = DataSet(
      unnamed: .init(documents: world.documents),
      collections: [World.otherName: .init(documents: world.others)],
      indexes: World.indexes, keys: [:])
  }

  /// A query document for ``Pipeline/init(document:)``: mostly a pipeline, and otherwise `distinct`.
  package mutating func nextPipeline() -> Document {
    let generator = MongoGenerator(world: world)
    return [
      Dialect.mongo.name: .document(world.random.percent(85) ? generator.pipeline() : generator.distinct())
    ]
  }

  /// The collections that the pipelines join with.
  package var others: [String: [Document]] { data.collections.mapValues(\.documents) }

  /// A pipeline that computes, joins or groups.
  ///
  /// It ends at the first stage that fails. A later one could let a server skip the document on which that does.
  package mutating func nextComputation() -> Document {
    let stages = StageGenerator(world: world).stages {
      ["$geoNear": .document(MongoGenerator(world: world).geoNear(isPlain: true).options)]
    }
    let queries = stages.indices.map {
      [Dialect.mongo.name: ["pipeline": .array(Array(stages[...$0]))]] as Document
    }
    let local = LocalTarget(usesIndexes: false, raisesWarnings: false)
    return queries.dropLast().first {
      local.reply(to: Question(.find, query: $0), over: data).result.refusal != nil
    }
      ?? queries[queries.count - 1]
  }

  /// A query document in one of `dialects`. MongoDB's, which can say the most, comes up twice as often.
  package mutating func nextQuery(in dialects: [Dialect] = Dialect.allCases) -> Document {
    let dialect = world.random.pick(dialects + dialects.filter { $0 == .mongo })
    let query =
      if dialect == .kinvey {
        KinveyGenerator.query(over: world)
      } else if dialect == .parse {
        ParseGenerator(world: world).query()
      } else {
        MongoGenerator(world: world).query()
      }
    return [dialect.name: .document(query)]
  }
}
