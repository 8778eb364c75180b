"""Runs the plugin's four operators on the documents `good`, `bad` and `gone`, and prints which succeeded."""

import json

from airflow.exceptions import AirflowException
from airflow_pentaho.operators.carte import CarteJobOperator, CarteTransOperator
from airflow_pentaho.operators.kettle import KitchenOperator, PanOperator

succeeded = []
for name in ("good", "bad", "gone"):
    for operator, document in (
        (CarteJobOperator, {"job": f"/etl/{name}"}),
        (CarteTransOperator, {"trans": f"/etl/{name}"}),
        (KitchenOperator, {"job": name, "directory": "/etl"}),
        (PanOperator, {"trans": name, "directory": "/etl"}),
    ):
        try:
            operator(task_id="task", params={"WHO": operator.__name__}, **document).execute({})
            succeeded.append(f"{operator.__name__} {name}")
        except AirflowException:
            pass
print(json.dumps(succeeded))
