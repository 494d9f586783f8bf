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
  package let data: DataSet
  private let world: World

  package init(seed: UInt64) {
    world = World(SeededRandom(seed: seed))
    data = DataSet(world.documents, indexes: World.indexes)
  }

  /// A query document for ``Pipeline/init(document:)``: mostly a pipeline, and otherwise `distinct`.
  package mutating func nextPipeline() -> Document {
    let generator = MongoGenerator(world: world)
    return [
      Dialect.mongo.name: .document(world.random.percent(85) ? generator.pipeline() : generator.distinct())
    ]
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
