"""Writes the Parquet fixtures of this directory, each with the library that it is named after.

It needs duckdb, geopandas, polars and pyarrow.
"""

import os
from pathlib import Path

import duckdb
import geopandas
import pandas
import polars

os.chdir(Path(__file__).parent)
STOPS = {"id": [7, 8], "lon": [-58.4, -58.39], "lat": [-34.6, -34.61]}

pandas.DataFrame(STOPS).set_index(pandas.RangeIndex(7, 9, name="id")).drop(columns="id").to_parquet(
    "pandas.parquet", compression="gzip", data_page_version="2.0", row_group_size=1
)
polars.DataFrame(STOPS).cast({"lon": polars.Float32, "lat": polars.Float32}).write_parquet(
    "polars.parquet"
)
duckdb.sql(
    "FROM (VALUES (7, -58.4, -34.6), (8, -58.39, -34.61)) AS stops(ID, Longitude, Latitude)"
).write_parquet("duckdb.parquet")
points = geopandas.points_from_xy(STOPS["lon"], STOPS["lat"], crs=4326)
stops = geopandas.GeoDataFrame({"id": STOPS["id"]}, geometry=points)
stops.to_parquet("geopandas.parquet")
stops.to_crs(3857).to_parquet("projected.parquet")
polars.DataFrame(STOPS).write_parquet("brotli.parquet", compression="brotli")
duckdb.sql(
    """FROM (VALUES
        ('007', TIMESTAMP '2024-05-01 08:30:00.25', -58.4, -34.6, -58.39, -34.61),
        (NULL, NULL, -58.4, -34.6, -58.39, NULL)
    ) AS pairs(trip, departure, from_lon, from_lat, to_lon, to_lat)"""
).write_parquet("pairs.parquet")
