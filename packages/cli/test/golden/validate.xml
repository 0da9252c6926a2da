<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="aicr validate: dump.json" tests="6" failures="1" errors="1" skipped="1">
  <testsuite name="(cluster)" tests="1" failures="0" errors="0" skipped="1">
    <testcase classname="(cluster)" name="contract Check check-nvidia-smi"><skipped message="needs a pod in the cluster"/></testcase>
  </testsuite>
  <testsuite name="up" tests="2" failures="0" errors="0" skipped="0">
    <testcase classname="up" name="namespace Namespace app"/>
    <testcase classname="up" name="workload Deployment app/up"/>
  </testsuite>
  <testsuite name="down" tests="2" failures="1" errors="0" skipped="0">
    <testcase classname="down" name="namespace Namespace app"/>
    <testcase classname="down" name="workload Deployment app/down"><failure type="pods-unready" message="0/1 pods available">0/1 pods available
pod down-1: cannot be scheduled: \u001b[2J&lt;b&gt;&quot;x&quot;&lt;/b&gt; | [link](y) &amp; more</failure></testcase>
  </testsuite>
  <testsuite name="uncaptured" tests="1" failures="0" errors="1" skipped="0">
    <testcase classname="uncaptured" name="crd CustomResourceDefinition widgets.example.com"><error type="not-captured" message="cannot get customresourcedefinitions.apiextensions.k8s.io widgets.example.com: not captured in dump.json; a dump cannot show that there are none, so add them to it or use `aicr snapshot`">cannot get customresourcedefinitions.apiextensions.k8s.io widgets.example.com: not captured in dump.json; a dump cannot show that there are none, so add them to it or use `aicr snapshot`</error></testcase>
  </testsuite>
</testsuites>
