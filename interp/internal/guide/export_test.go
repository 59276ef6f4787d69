package guide

var TopicNames = topicNames
