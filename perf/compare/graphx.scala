// Times GraphX on growing prefixes of an edge list. graphx.py runs this in spark-shell, in a folder that holds
// the input `edges.txt` and the plan `plan.txt`. The times go to `times.jsonl`, and the answers to `*.f64`.

object Comparison {
  import java.nio.{ByteBuffer, ByteOrder}
  import java.nio.file.{Files, Paths, StandardOpenOption}
  import scala.jdk.CollectionConverters._
  import org.apache.spark.SparkContext
  import org.apache.spark.graphx.{Graph, GraphLoader}
  import org.apache.spark.storage.StorageLevel.MEMORY_AND_DISK

  def timed[A](work: => A): (A, Double) = {
    System.gc()
    val start = System.nanoTime()
    (work, (System.nanoTime() - start) / 1e6)
  }

  def compute(graph: Graph[Int, Int], task: String, rounds: Int): Graph[_, _] = task match {
    case "wcc" => graph.connectedComponents()
    case "capped" => graph.connectedComponents(rounds)
    case "pagerank" => graph.staticPageRank(rounds, resetProb = 0.15)
  }

  // A little-endian double for each id, which is -1 if the graph lacks it.
  def save(result: Graph[_, _], ids: Int, file: String): Unit = {
    val values = Array.fill(ids)(-1.0)
    for ((id, value) <- result.vertices.collect()) values(id.toInt) = value.asInstanceOf[Number].doubleValue
    val bytes = ByteBuffer.allocate(8 * ids).order(ByteOrder.LITTLE_ENDIAN)
    bytes.asDoubleBuffer.put(values)
    Files.write(Paths.get(file), bytes.array)
  }

  def release(sc: SparkContext, keep: collection.Set[Int]): Unit =
    for ((id, rdd) <- sc.getPersistentRDDs if !keep(id)) rdd.unpersist(blocking = true)

  // A line of the plan is: step, edges, ids, and then pairs of a task and its rounds. Edges never decrease.
  def run(sc: SparkContext): Unit = {
    sc.setCheckpointDir("checkpoints")
    val source = Files.newBufferedReader(Paths.get("edges.txt"))
    val prefix = Files.newBufferedWriter(Paths.get("prefix.txt"))
    var copied = 0L
    for (line <- Files.readAllLines(Paths.get("plan.txt")).asScala) {
      val words = line.split(" ")
      val (step, edges, ids) = (words(0), words(1).toLong, words(2).toInt)
      while (copied < edges) { prefix.write(source.readLine() + "\n"); copied += 1 }
      prefix.flush()

      // GraphX is lazy, so each timing ends by counting what it made.
      val (graph, loadMs) = timed {
        val graph = GraphLoader.edgeListFile(sc, "prefix.txt", false, sc.defaultParallelism, MEMORY_AND_DISK, MEMORY_AND_DISK)
        graph.vertices.count()
        graph.edges.count()
        graph
      }
      val loaded = sc.getPersistentRDDs.keySet
      val times = for (Array(task, rounds) <- words.drop(3).grouped(2).toList) yield {
        require(loaded.subsetOf(sc.getPersistentRDDs.keySet), "the loaded graph left the cache")
        val (result, ms) = timed {
          val result = compute(graph, task, rounds.toInt)
          result.vertices.count()
          result
        }
        save(result, ids, s"$step-$task.f64")
        release(sc, keep = loaded)
        s""", "$task": $ms"""
      }
      release(sc, keep = Set.empty)
      val record = s"""{"load": $loadMs${times.mkString}}""" + "\n"
      Files.writeString(Paths.get("times.jsonl"), record, StandardOpenOption.APPEND)
    }
  }
}

// The shell would carry on after an exception, and end with status 0.
try { Comparison.run(sc); System.exit(0) } catch { case error: Throwable => System.err.println(error); System.exit(1) }
