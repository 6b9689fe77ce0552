cluster_version = "1.34"
node_version    = "1.34"
