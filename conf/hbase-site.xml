<?xml version="1.0" encoding="UTF-8"?>
<!--
  Settings for every basalt command; -D key=value on the command line wins over this file.
  Standalone mode needs none. docs/configuration.md lists them all.
-->
<configuration>
  <!-- For a cluster, give every process the same ZooKeeper and root directory:
  <property>
    <name>hbase.zookeeper.quorum</name>
    <value>zk1.example.com,zk2.example.com,zk3.example.com</value>
  </property>
  <property>
    <name>hbase.rootdir</name>
    <value>hdfs://namenode.example.com:8020/basalt</value>
  </property>
  -->
</configuration>
