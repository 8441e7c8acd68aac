"""What an event is: its Avro schema, its model, its topic and its bytes."""
