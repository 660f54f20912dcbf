import os
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


@pytest.fixture(scope="session")
def spark(tmp_path_factory):
    """Spark on this machine, with two executors in processes of their own."""
    import pyspark
    from pyspark.sql import SparkSession

    home = tmp_path_factory.mktemp("spark")  # its workers write in it
    for folder in ("bin", "jars", "python"):
        (home / folder).symlink_to(Path(pyspark.__file__).parent / folder)
    (library,) = (home / "jars").glob("scala-library-*.jar")
    environment = {
        "SPARK_HOME": home,
        "SPARK_SCALA_VERSION": library.stem.removeprefix("scala-library-").rpartition(".")[0],
        "SPARK_LOCAL_IP": "127.0.0.1",
        "SPARK_LOCAL_HOSTNAME": "127.0.0.1",
        "PYSPARK_PYTHON": sys.executable,
    }
    quick_start = "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC"
    builder = SparkSession.builder.master("local-cluster[2,1,1024]")
    for key, value in {
        "ui.enabled": "false",
        "ui.showConsoleProgress": "false",
        "driver.maxResultSize": "16m",
        "driver.extraJavaOptions": quick_start,
        "executor.extraJavaOptions": "-XX:+UseSerialGC",
        "executorEnv.PYTHONPATH": os.pathsep.join(map(str, (ROOT / "pyref", ROOT))),
        "task.maxFailures": "1",
        "sql.timestampType": "TIMESTAMP_NTZ",  # a timestamp without a zone stays so
        "sql.shuffle.partitions": "2",
        "sql.adaptive.coalescePartitions.enabled": "false",  # or few rows would all meet anyway
    }.items():
        builder = builder.config(f"spark.{key}", value)
    with pytest.MonkeyPatch.context() as patch:
        for name, value in environment.items():
            patch.setenv(name, str(value))
        with builder.getOrCreate() as session:
            yield session
